import type { Arena, Point, Span } from "kakomi-client";

/** How the inside of a loop is found, worked out again from its outline for the overlay. */
export interface LoopAnatomy {
  /** The turn at each cell of the outline: 1 is right, -1 left and 0 straight on. */
  readonly turns: number[];
  /** Their sum: 4 is clockwise and -4 anticlockwise. */
  readonly winding: number;
  /** The inside, in the order in which a span fill reaches it. */
  readonly fill: Span[];
}

/** Undefined unless `outline` is a closed loop, in order of travel and ending at the head. */
export function analyseLoop(outline: readonly Point[], arena: Arena): LoopAnatomy | undefined {
  const steps = outline.map((to, i) => {
    const from = outline.at(i - 1) ?? to;
    return { from, to, dx: to.x - from.x, dy: to.y - from.y };
  });
  const covered = new Set(outline.map((point) => arena.cellAt(point)));
  const closed = steps.every(({ dx, dy }) => Math.abs(dx) + Math.abs(dy) === 1);
  if (outline.length < 4 || !closed || covered.size < outline.length) return undefined;

  const turns = steps.map((step, i) => {
    const next = steps[(i + 1) % steps.length] ?? step;
    return step.dx * next.dy - step.dy * next.dx;
  });
  const winding = turns.reduce((sum, turn) => sum + turn, 0);
  const side = Math.sign(winding);

  const fill: Span[] = [];
  const isOpen = (x: number, y: number) => !covered.has(arena.cellAt({ x, y }));
  const fillRun = (x: number, y: number) => {
    if (!isOpen(x, y)) return;
    let [begin, end] = [x, x + 1];
    while (isOpen(begin - 1, y)) begin--;
    while (isOpen(end, y)) end++;
    for (let at = begin; at < end; at++) covered.add(arena.cellAt({ x: at, y }));
    fill.push({ y, begin, end });
  };
  let spread = 0;
  for (const { from, to, dx, dy } of steps) {
    for (const { x, y } of [from, to]) {
      fillRun(x - dy * side, y + dx * side);
      for (let span = fill[spread]; span; span = fill[++spread]) {
        for (const row of [span.y - 1, span.y + 1]) {
          for (let at = span.begin; at < span.end; at++) fillRun(at, row);
        }
      }
    }
  }
  return { turns, winding, fill };
}
