/** The server sent something that does not fit the protocol or the state so far. */
export class ProtocolError extends Error {
  override name = "ProtocolError";
}

export function check(condition: unknown, problem: string): asserts condition {
  if (!condition) throw new ProtocolError(problem);
}

/** The pairs of a flat list, such as `Diff.scores`. */
export function* pairs(values: readonly number[]): Generator<[number, number]> {
  for (let i = 0; i < values.length; i += 2) {
    const [first, second] = [values[i], values[i + 1]];
    check(first !== undefined && second !== undefined, "a list ends with half a pair");
    yield [first, second];
  }
}
