import {
  Direction,
  neighbour,
  opposite,
  Phase,
  TurnRefusal,
  type Client,
  type Mirror,
  type Point,
} from "kakomi-client";

const NONE = Direction.UNSPECIFIED;
const MOST_PENDING_TURNS = 3;

interface Forecast {
  /** The head after each tick to come. */
  readonly heads: Point[];
  readonly lastStep: Direction;
  /** Whether the head would stay where it is on the tick after those. */
  readonly blocked: boolean;
}

/** Sends the player's turns, and forecasts its head from those that are still on their way. */
export class Steering {
  /** The heading that the server has. */
  private heading: Direction = NONE;
  private readonly sent = new Map<number, Direction>();

  constructor(private readonly client: Client) {
    client.on("snapshot", () => (this.heading = client.me?.facing ?? NONE));
    client.on("state", () => this.sent.clear());
    client.on("turnReport", ({ id, refusal }) => {
      if (refusal === TurnRefusal.UNSPECIFIED) this.heading = this.sent.get(id) ?? this.heading;
      this.sent.delete(id);
    });
    client.on("tick", () => {
      const { me, mirror } = client;
      if (!mirror || !me?.alive) {
        this.heading = NONE;
      } else if (mirror.status.phase === Phase.RUNNING) {
        // Standing still with floor ahead means that the heading was not what it seemed.
        const { x, y } = neighbour(me.head, this.heading);
        if (me.stepped !== NONE || mirror.arena.isFloor(x, y)) this.heading = me.stepped;
      }
    });
  }

  /** Where the player last asked to go. */
  get intent(): Direction {
    return this.client.pendingTurns.at(-1)?.direction ?? this.heading;
  }

  steer(direction: Direction): void {
    const { me, mirror, pendingTurns, clock } = this.client;
    if (!mirror || !me?.alive || direction === this.intent) return;
    if (pendingTurns.length >= MOST_PENDING_TURNS) return;
    const open = Math.min(clock.nextOpenTick(performance.now()), this.horizon(mirror));
    const lastFixed = Math.max(open - 1, pendingTurns.at(-1)?.tick ?? 0);
    const { lastStep, blocked } = this.forecast(lastFixed);
    // A slip of the finger should not cost a trail.
    if (direction === opposite(lastStep) && !blocked) return;
    const turn = this.client.turn(direction);
    if (turn) this.sent.set(turn.id, direction);
  }

  /** The furthest tick worth forecasting: past it, the server is not late but stalled. */
  horizon(mirror: Mirror): number {
    const { leadMs, periodMs } = this.client.clock;
    return mirror.tick + Math.ceil((leadMs + 150) / periodMs);
  }

  forecast(untilTick: number): Forecast {
    const { me, mirror } = this.client;
    if (!me || !mirror) return { heads: [], lastStep: NONE, blocked: true };
    const waiting = [...this.client.pendingTurns];
    const heads: Point[] = [];
    let { head, facing: lastStep } = me;
    let { heading } = this;
    const canStep = () => {
      const { x, y } = neighbour(head, heading);
      return heading !== NONE && mirror.arena.isFloor(x, y);
    };
    for (let tick = mirror.tick + 1; tick <= untilTick; tick++) {
      if (waiting[0] && waiting[0].tick <= tick) heading = waiting.shift()?.direction ?? heading;
      if (willRun(mirror, tick) && canStep()) {
        head = neighbour(head, heading);
        lastStep = heading;
      }
      heads.push(head);
    }
    return { heads, lastStep, blocked: !canStep() };
  }
}

function willRun({ status, settings, tick: now }: Mirror, tick: number): boolean {
  if (status.phase === Phase.COUNTDOWN) return tick > status.countdownEndTick;
  const inTime = settings.matchSeconds === 0 || tick - now <= status.ticksLeft;
  return status.phase === Phase.RUNNING && inTime;
}
