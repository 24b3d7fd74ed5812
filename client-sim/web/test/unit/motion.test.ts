import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { Direction, neighbour, type Point } from "kakomi-client";
import { hashOfTrail, Rig, WIDTH } from "../../client/test/support.js";
import { distance } from "../../page/game/geometry.js";
import { Motion } from "../../page/game/motion.js";
import { Steering } from "../../page/game/steering.js";

const { UP, RIGHT, DOWN, LEFT } = Direction;
const FRAME_MS = 10;

/** A lone player, whose server is a round trip of 150 ms away and is drawn 100 times a second. */
class Walk {
  readonly rig: Rig;
  readonly steering: Steering;
  readonly heads: Point[] = [];
  /** Makes the server take turns this many ticks after the one that they name. */
  lateTicks = 0;
  private readonly motion: Motion;
  private readonly trail: number[];
  private heading = Direction.UNSPECIFIED;

  constructor(context: TestContext, start: Point) {
    this.rig = new Rig(context);
    this.steering = new Steering(this.rig.client);
    this.motion = new Motion(this.rig.client, this.steering);
    this.trail = [start.y * WIDTH + start.x];
    this.rig.client.clock.noteRoundTrip(150);
    this.rig.seat(this.trail[0]);
    this.play(100);
  }

  get head(): Point {
    return this.heads.at(-1) ?? { x: NaN, y: NaN };
  }

  get longestJump(): number {
    return Math.max(...this.heads.map((head, i) => distance(head, this.heads[i - 1] ?? head)));
  }

  play(ms: number): void {
    const { rig } = this;
    for (let played = 0; played < ms; played += FRAME_MS) {
      rig.advance(FRAME_MS);
      if (rig.now % 100 === 0) this.tick();
      assert.ok(rig.client.mirror?.inStep);
      const figures = this.motion.figures(rig.client.mirror, rig.now, FRAME_MS);
      this.heads.push(...figures.map(({ head }) => head));
    }
  }

  private tick(): void {
    const { client, socket } = this.rig;
    const { mirror, me, pendingTurns } = client;
    assert.ok(mirror && me);
    const tick = mirror.tick + 1;
    const [turn] = pendingTurns;
    if (turn && turn.tick + this.lateTicks <= tick) {
      this.heading = turn.direction;
      socket.reply({ case: "turnReport", value: { id: turn.id } });
    }
    const next = neighbour(me.head, this.heading);
    const steps = this.heading !== Direction.UNSPECIFIED && mirror.arena.isFloor(next.x, next.y);
    if (steps) this.trail.push(mirror.arena.cellAt(next));
    const moves = Uint8Array.of(steps ? this.heading : 0);
    socket.reply({ case: "diff", value: { tick, moves, hash: hashOfTrail(this.trail) } });
  }
}

test("the own head answers a key before the server can, and glides at an even pace", (context) => {
  const walk = new Walk(context, { x: 2, y: 5 });
  walk.steering.steer(RIGHT);
  walk.play(100);
  assert.ok(walk.head.x > 2.1, `still at ${walk.head.x}`);
  assert.deepEqual(walk.rig.client.me?.head, { x: 2, y: 5 });
  walk.play(500);
  walk.steering.steer(DOWN);
  walk.play(100);
  assert.ok(walk.head.y > 5.1, `still at ${walk.head.y}`);
  walk.play(500);
  assert.ok(walk.longestJump < 0.16, `jumped ${walk.longestJump}`);
});

test("a turn that the server took late is corrected gently", (context) => {
  const walk = new Walk(context, { x: 2, y: 2 });
  walk.steering.steer(RIGHT);
  walk.play(500);
  walk.lateTicks = 1;
  walk.steering.steer(DOWN);
  walk.play(1000);
  assert.ok(walk.longestJump < 0.3, `jumped ${walk.longestJump}`);
  assert.ok(Math.abs(walk.head.x - (walk.rig.client.me?.head.x ?? NaN)) < 0.01);
});

test("a reversal is sent only when the player is blocked, and a held key only once", (context) => {
  const walk = new Walk(context, { x: 4, y: 5 });
  const sent = () =>
    walk.rig.socket.take().map((body) => body.case === "turn" && body.value.direction);
  for (const direction of [LEFT, LEFT, RIGHT]) walk.steering.steer(direction);
  walk.play(1200);
  walk.steering.steer(LEFT);
  assert.deepEqual(sent(), [LEFT]);
  assert.ok(Math.min(...walk.heads.map(({ x }) => x)) > -0.01, "the head entered the wall");
  for (const direction of [RIGHT, UP, LEFT]) walk.steering.steer(direction);
  assert.deepEqual(sent(), [RIGHT, UP, LEFT]);
});

test("the head waits near its last known place while the server is stalled", (context) => {
  const walk = new Walk(context, { x: 2, y: 5 });
  walk.steering.steer(RIGHT);
  walk.play(500);
  const { client } = walk.rig;
  assert.ok(client.mirror && client.me);
  const [figure] = new Motion(client, walk.steering).figures(
    client.mirror,
    walk.rig.now + 5000,
    16,
  );
  assert.ok(figure && distance(figure.head, client.me.head) <= 4);
});
