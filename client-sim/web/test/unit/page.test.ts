import { create } from "@bufbuild/protobuf";
import assert from "node:assert/strict";
import { test } from "node:test";
import { Arena, DIRECTIONS, MapSchema, neighbour, type Point } from "kakomi-client";
import { duration } from "../../page/format.js";
import { analyseLoop } from "../../page/game/loop_anatomy.js";
import { LOOKS } from "../../page/palette.js";
import { hashOf, parseRoute } from "../../page/route.js";

const arena = new Arena(create(MapSchema, { width: 10, height: 10 }));

function walk(from: Point, moves: string): Point[] {
  let at = from;
  return moves.split("").map((move) => (at = neighbour(at, DIRECTIONS["URDL".indexOf(move)] ?? 0)));
}

function insideOf(outline: Point[]): [number | undefined, number[] | undefined] {
  const anatomy = analyseLoop(outline, arena);
  const cells = anatomy?.fill.flatMap(({ y, begin, end }) =>
    Array.from({ length: end - begin }, (_, i) => arena.cellAt({ x: begin + i, y })),
  );
  return [anatomy?.winding, cells];
}

test("the overlay finds the winding and the inside of the rules' worked example", () => {
  const outline = [43, 33, 34, 24, 25, 26, 36, 46, 56, 55, 54, 53].map((at) => arena.pointOf(at));
  assert.deepEqual(insideOf(outline), [4, [44, 45, 35]]);
  assert.deepEqual(insideOf(outline.reverse()), [-4, [44, 45, 35]]);
});

test("the overlay finds the centre of a pinwheel", () => {
  assert.ok(insideOf(walk({ x: 1, y: 2 }, "UURDRRDLDDLULLUR"))[1]?.includes(22));
});

test("the overlay passes over an outline that is open or crosses itself", () => {
  assert.equal(analyseLoop(walk({ x: 1, y: 1 }, "RRRDD"), arena), undefined);
  assert.equal(analyseLoop(walk({ x: 1, y: 1 }, "RDDRULLU"), arena), undefined);
});

test("any text survives a trip through the hash", () => {
  const text = "a/b?c=%#& é";
  const { path, query } = parseRoute(hashOf(["replay", text], { code: text, unset: "" }));
  assert.deepEqual([path, [...query]], [["replay", text], [["code", text]]]);
});

test("a token may stand alone in the hash, and a broken escape is kept as typed", () => {
  assert.equal(parseRoute("#token=a.b.c").query.get("token"), "a.b.c");
  assert.deepEqual(parseRoute("#/room/%zz").path, ["room", "%zz"]);
});

test("durations round up, as a countdown does", () => {
  assert.deepEqual([0, 0.1, 59.5, 3725].map(duration), ["0:00", "0:01", "1:00", "1:02:05"]);
});

test("each of the sixteen colours has a pattern of its own", () => {
  assert.equal(new Set(LOOKS.map(({ pattern }) => pattern)).size, 16);
});
