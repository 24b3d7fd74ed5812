import type { Point, Span } from "kakomi-client";
import { FONT, INK } from "../palette.js";

export function contextOf(canvas: HTMLCanvasElement, alpha = true): CanvasRenderingContext2D {
  const context = canvas.getContext("2d", { alpha });
  if (!context) throw new Error("This browser cannot draw on a canvas.");
  return context;
}

export function blankCanvas(width: number, height: number): CanvasRenderingContext2D {
  return contextOf(Object.assign(document.createElement("canvas"), { width, height }));
}

/** One frame's mapping from cells to device pixels, with the strokes that all layers share. */
export class View {
  /** The cells on screen; right and bottom are exclusive. They may lie off the map. */
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
  private readonly originX: number;
  private readonly originY: number;

  constructor(
    readonly context: CanvasRenderingContext2D,
    centre: Point,
    /** The side of a cell. */
    readonly cell: number,
    /** Device pixels in a CSS pixel. */
    readonly ratio: number,
  ) {
    const { width, height } = context.canvas;
    this.originX = Math.round(width / 2 - (centre.x + 0.5) * cell);
    this.originY = Math.round(height / 2 - (centre.y + 0.5) * cell);
    this.left = Math.floor(-this.originX / cell);
    this.top = Math.floor(-this.originY / cell);
    this.right = Math.ceil((width - this.originX) / cell);
    this.bottom = Math.ceil((height - this.originY) / cell);
  }

  /** Whether cells are at least this many CSS pixels wide. */
  shows(cssPixels: number): boolean {
    return this.cell >= cssPixels * this.ratio;
  }

  sees({ x, y }: Point, margin = 0): boolean {
    const across = x >= this.left - margin && x < this.right + margin;
    return across && y >= this.top - margin && y < this.bottom + margin;
  }

  /** A cell's left edge, on a whole pixel so that neighbours meet without a seam. */
  edgeX(x: number): number {
    return Math.round(this.originX + x * this.cell);
  }

  edgeY(y: number): number {
    return Math.round(this.originY + y * this.cell);
  }

  centreOf({ x, y }: Point): [number, number] {
    return [this.originX + (x + 0.5) * this.cell, this.originY + (y + 0.5) * this.cell];
  }

  /** The part of a span that is on screen, if any. */
  clip({ y, begin, end }: Span): Span | undefined {
    const part = { y, begin: Math.max(begin, this.left), end: Math.min(end, this.right) };
    return y >= this.top && y < this.bottom && part.begin < part.end ? part : undefined;
  }

  boxOf({ y, begin, end }: Span): [number, number, number, number] {
    const [left, top] = [this.edgeX(begin), this.edgeY(y)];
    return [left, top, this.edgeX(end) - left, this.edgeY(y + 1) - top];
  }

  /** Begins a path through the centres of cells. */
  trace(points: readonly Point[]): void {
    this.context.beginPath();
    points.forEach((point, i) => {
      const [before, after] = [points[i - 1], points[i + 1]];
      const straight = (axis: "x" | "y") =>
        before?.[axis] === point[axis] && after?.[axis] === point[axis];
      if (!straight("x") && !straight("y")) this.context.lineTo(...this.centreOf(point));
    });
  }

  /** `width` is in cells. */
  stroke(colour: string, width: number, alpha = 1): void {
    const { context } = this;
    context.strokeStyle = colour;
    context.lineWidth = Math.max(width * this.cell, this.ratio);
    context.globalAlpha = alpha;
    context.stroke();
    context.globalAlpha = 1;
  }

  /** Begins a path that is a circle. `radius` is in cells. */
  circle(centre: Point, radius: number): void {
    this.context.beginPath();
    this.context.arc(...this.centreOf(centre), radius * this.cell, 0, 2 * Math.PI);
  }

  fill(colour: string, alpha = 1): void {
    const { context } = this;
    context.fillStyle = colour;
    context.globalAlpha = alpha;
    context.fill();
    context.globalAlpha = 1;
  }

  /** Centred text with a dark outline. `size` is in CSS pixels. */
  label(text: string, at: Point, size: number, colour: string, alpha = 1): void {
    const { context } = this;
    context.font = `700 ${Math.round(size * this.ratio)}px ${FONT}`;
    context.textAlign = "center";
    context.textBaseline = "middle";
    context.lineWidth = (size * this.ratio) / 4;
    context.strokeStyle = INK;
    context.fillStyle = colour;
    context.globalAlpha = alpha;
    context.strokeText(text, ...this.centreOf(at));
    context.fillText(text, ...this.centreOf(at));
    context.globalAlpha = 1;
  }
}
