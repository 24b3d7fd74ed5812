import { setTimeout as sleep } from "node:timers/promises";

/** Long enough for a machine that is busy with other work. */
export const PATIENCE_MS = 60_000;

/** Waits for `probe` to give something truthy, and returns that. */
export async function until<Value>(
  what: string,
  probe: () => Value | Promise<Value>,
  patienceMs = PATIENCE_MS,
): Promise<Exclude<NonNullable<Value>, false>> {
  const deadline = performance.now() + patienceMs;
  while (performance.now() < deadline) {
    const value: unknown = await probe();
    if (value) return value as Exclude<NonNullable<Value>, false>;
    await sleep(15);
  }
  throw new Error(`gave up waiting for ${what}`);
}
