/** A player's look. Each colour has a pattern of its own, so that hue is never the only cue. */
export interface Look {
  readonly name: string;
  readonly bright: string;
  readonly pale: string;
  readonly ground: string;
  readonly shade: string;
  /** An SVG path, to be stroked on a tile of 16 by 16. */
  readonly pattern: string;
}

export const FLOOR = "#171e37";
export const GRID = "#1f2746";
export const WALL = "#080b16";
export const WALL_RIM = "#5665a3";
export const INK = "#0a0d1a";
export const FONT = 'Inter, system-ui, -apple-system, "Segoe UI", Roboto, sans-serif';

export function channels(colour: string): number[] {
  return [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
}

function colourOf(values: number[]): string {
  return `#${values.map((value) => Math.round(value).toString(16).padStart(2, "0")).join("")}`;
}

export function blend(from: string, to: string, share: number): string {
  const target = channels(to);
  return colourOf(channels(from).map((value, i) => value + ((target[i] ?? 0) - value) * share));
}

function look(name: string, bright: string, pattern: string): Look {
  // Saturated first: a colour that is only darkened turns to mud.
  const deep = colourOf(channels(bright).map((value) => 255 * (value / 255) ** 1.45));
  const [ground, shade] = [blend(FLOOR, deep, 0.56), blend(WALL, deep, 0.3)];
  return { name, bright, pale: blend(bright, "#ffffff", 0.6), ground, shade, pattern };
}

const FIRST = look("Mint", "#1fe5bd", "M-4 12L12-4M4 20L20 4");

export const LOOKS: readonly Look[] = [
  FIRST,
  look("Coral", "#ff5d6c", "M3.5 4h1M4 3.5v1M11.5 12h1M12 11.5v1"),
  look("Amber", "#ffc22e", "M0 4h16M0 12h16"),
  look("Blue", "#3d9bff", "M8 5v6M5 8h6"),
  look("Violet", "#ad7bff", "M-4 4l16 16M4-4l16 16"),
  look("Lime", "#a8ee35", "M0 10l4-4 4 4 4-4 4 4"),
  look("Pink", "#ff78cb", "M5 8a3 3 0 106 0 3 3 0 10-6 0"),
  look("Orange", "#ff8b33", "M4 0v16M12 0v16"),
  look("Ice", "#a3e9ff", "M0 0l16 16M0 16L16 0"),
  look("Green", "#2fcf62", "M5 5h6v6H5z"),
  look("Orchid", "#e64dff", "M5.5 5.5l5 5M10.5 5.5l-5 5"),
  look("Cream", "#ffe8a0", "M0 8q4-6 8 0t8 0"),
  look("Indigo", "#6f78ff", "M8 4l4 4-4 4-4-4z"),
  look("Ruby", "#f72b70", "M8 4.5l4 7H4z"),
  look("Cyan", "#0cc3ee", "M0 8h16M8 0v16"),
  look("Copper", "#d99a6c", "M2 4h4M12 10v4"),
];

/** `colour` counts from 1. */
export function lookOf(colour: number): Look {
  return LOOKS[colour - 1] ?? FIRST;
}

/** Walls are hatched, so that one inside a territory does not pass for a gap in it. */
export const WALL_LOOK: Look = {
  name: "Wall",
  bright: WALL_RIM,
  pale: WALL_RIM,
  ground: WALL,
  shade: "#2b3560",
  pattern: "M-2 6L6-2M-2 14L14-2M2 18L18 2M10 18l8-8",
};
