import { cellTerm } from "./hash.js";

/** A player's trail: the addresses of its cells, oldest first. */
export class Trail {
  private entries: number[] = [];
  private first = 0;
  private sum = 0;

  get length(): number {
    return this.entries.length - this.first;
  }

  get hash(): number {
    return this.sum;
  }

  /** A copy of the newest `count` cells, oldest first. */
  cells(count = this.length): number[] {
    return this.entries.slice(Math.max(this.first, this.entries.length - count));
  }

  append(cell: number): void {
    this.entries.push(cell);
    this.sum = (this.sum + cellTerm(cell)) >>> 0;
  }

  keepNewest(count: number): void {
    while (this.length > count) {
      this.sum = (this.sum - cellTerm(this.entries[this.first++] ?? 0)) >>> 0;
    }
    // Copying only when half is dead keeps a step at constant cost on average.
    if (this.first > this.length) {
      this.entries = this.cells();
      this.first = 0;
    }
  }
}
