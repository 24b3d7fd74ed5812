import {
  CaptureStyle,
  Direction,
  type Client,
  type Mirror,
  type MirrorPlayer,
  type Point,
} from "kakomi-client";
import { along, distance, easing } from "./geometry.js";
import type { Steering } from "./steering.js";

/** A player as it is drawn in one frame, between ticks. */
export interface Figure {
  readonly player: MirrorPlayer;
  readonly head: Point;
  readonly heading: Direction;
  /** Its trail, from the oldest cell to the head. */
  readonly path: readonly Point[];
  /** How many more steps the oldest cell lasts. */
  readonly tailLife: number;
}

const HEADS_KEPT = 32;
/** A key pressed this far past a cell's centre still turns there, which is what the eye expects. */
const LATE_TURN_ALLOWANCE = 0.25;
const CORRECTION_MS = 70;
const LONGEST_CORRECTION = 6;

/** A fractional tick that runs at a steady pace and is drawn gently towards an estimate. */
class Playhead {
  tick = NaN;

  advance(target: number, limit: number, elapsedMs: number, periodMs: number): void {
    const coasted = this.tick + elapsedMs / periodMs;
    const near = Math.abs(target - coasted) * periodMs < 400;
    const eased = near ? coasted + (target - coasted) * easing(elapsedMs, 250) : target;
    this.tick = Math.min(eased, limit);
  }
}

/**
 * Turns ticks into smooth motion. Others are shown a tick behind, so they are never wrong. The
 * player's own head is shown ahead, at the place where a key pressed now will take effect.
 */
export class Motion {
  /** For each living player, its heads up to the latest tick. */
  private heads = new Map<number, Point[]>();
  private readonly others = new Playhead();
  private readonly own = new Playhead();
  private lastOwn: { tick: number; head: Point } | undefined;
  private error: Point = { x: 0, y: 0 };

  constructor(
    private readonly client: Client,
    private readonly steering: Steering,
  ) {
    client.on("snapshot", () => {
      this.heads.clear();
      this.noteHeads();
    });
    client.on("tick", () => this.noteHeads());
  }

  figures(mirror: Mirror, now: number, elapsedMs: number): Figure[] {
    const { clock, me, joined } = this.client;
    const behind = clock.tickAt(now - clock.jitterMs) - 1;
    const ahead = clock.tickAt(now + clock.leadMs) - 1 + LATE_TURN_ALLOWANCE;
    this.others.advance(behind, mirror.tick, elapsedMs, clock.periodMs);
    this.own.advance(ahead, this.steering.horizon(mirror), elapsedMs, clock.periodMs);

    const figures = [...mirror.players.values()]
      .filter((player) => player.alive && player !== me)
      .map((player) => this.figure(mirror, player, this.others.tick, []));
    if (me?.alive && joined) return [...figures, this.ownFigure(mirror, me, elapsedMs)];
    this.lastOwn = undefined;
    return me?.alive ? [...figures, this.figure(mirror, me, this.others.tick, [])] : figures;
  }

  private noteHeads(): void {
    const before = this.heads;
    this.heads = new Map();
    for (const { seat, alive, head } of this.client.mirror?.players.values() ?? []) {
      if (!alive) continue;
      const past = before.get(seat) ?? [];
      const continues = distance(past.at(-1) ?? head, head) <= 1;
      this.heads.set(seat, continues ? [...past.slice(1 - HEADS_KEPT), head] : [head]);
    }
  }

  /** When a key or a diff changes the forecast, the head glides over instead of jumping. */
  private ownFigure(mirror: Mirror, me: MirrorPlayer, elapsedMs: number): Figure {
    const { tick } = this.own;
    const future = this.steering.forecast(Math.ceil(tick)).heads;
    const figure = this.figure(mirror, me, tick, future);
    let [x, y] = [0, 0];
    if (this.lastOwn) {
      const revised = this.headAt(mirror, me, this.lastOwn.tick, future);
      const kept = 1 - easing(elapsedMs, CORRECTION_MS);
      x = (this.error.x + this.lastOwn.head.x - revised.x) * kept;
      y = (this.error.y + this.lastOwn.head.y - revised.y) * kept;
    }
    this.error = Math.hypot(x, y) < LONGEST_CORRECTION ? { x, y } : { x: 0, y: 0 };
    this.lastOwn = { tick, head: figure.head };
    const head = { x: figure.head.x + this.error.x, y: figure.head.y + this.error.y };
    const { intent } = this.steering;
    const heading = intent === Direction.UNSPECIFIED ? me.facing : intent;
    return { ...figure, head, heading, path: [...figure.path.slice(0, -1), head] };
  }

  private headAt(mirror: Mirror, player: MirrorPlayer, tick: number, future: Point[]): Point {
    const past = this.heads.get(player.seat) ?? [player.head];
    return along([...past, ...future], past.length - 1 + tick - mirror.tick);
  }

  private figure(mirror: Mirror, player: MirrorPlayer, tick: number, future: Point[]): Figure {
    const lead = Math.floor(tick) - mirror.tick;
    const path = player.trail.cells().map((cell) => mirror.arena.pointOf(cell));
    const loops = mirror.captureStyle !== CaptureStyle.HOME;
    if (lead < 0) {
      const unshown = (this.heads.get(player.seat) ?? []).slice(lead - 1);
      const steps = unshown.filter((at, i) => distance(at, unshown[i - 1] ?? at) > 0).length;
      path.length = Math.max(0, path.length - steps);
    }
    for (const at of future.slice(0, Math.max(0, lead))) {
      const last = path.at(-1);
      const atHome = !loops && mirror.territory.ownerAt(at.x, at.y) === player.seat;
      if (last ? distance(last, at) > 0 : !atHome) path.push(at);
    }
    const head = this.headAt(mirror, player, tick, future);
    const moving = player.stepped !== Direction.UNSPECIFIED;
    const spare = mirror.settings.trailLength - player.trail.length;
    const tailLife = loops ? spare - (moving ? tick - mirror.tick : 0) : Infinity;
    return { player, head, heading: player.facing, path: [...path, head], tailLife };
  }
}
