import { directionOfCode, neighbour, opposite, type Arena, type Span } from "./arena.js";
import type { Paint, Player } from "./gen/kakomi/v1/state_pb.js";
import { check, pairs } from "./protocol_error.js";
import { Trail } from "./trail.js";

export function decodeSpans(paint: Paint, arena: Arena): Span[] {
  let at = 0;
  return Array.from(pairs(paint.spans), ([gap, length]) => {
    const { x, y } = arena.pointOf(at + gap);
    check(y < arena.height && x + length <= arena.width, "a span leaves its row or the map");
    at += gap + length;
    return { y, begin: x, end: x + length };
  });
}

export function decodeTrail({ head, trailLength, trailSteps }: Player, arena: Arena): Trail {
  check(trailLength <= trailSteps.length * 4 + 1, "a trail has too few steps");
  const newestFirst = trailLength > 0 ? [head] : [];
  let at = arena.pointOf(head);
  for (let i = trailLength - 2; i >= 0; i--) {
    at = neighbour(at, opposite(directionOfCode((trailSteps[i >> 2] ?? 0) >> (2 * (i % 4)))));
    check(arena.contains(at.x, at.y), "a trail leaves the map");
    newestFirst.push(arena.cellAt(at));
  }
  const trail = new Trail();
  for (const cell of newestFirst.reverse()) trail.append(cell);
  return trail;
}
