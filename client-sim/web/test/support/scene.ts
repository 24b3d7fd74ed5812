import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { Direction, opposite, Phase } from "kakomi-client";
import type { Browser, BrowserContextOptions } from "playwright-core";
import { launchChromium, Visitor } from "./browser.js";
import { Server } from "./server.js";
import { until } from "./until.js";

export interface Scene {
  readonly server: Server;
  readonly visit: (hash?: string, options?: BrowserContextOptions, at?: Server) => Promise<Visitor>;
}

/** A test with a server and a Chromium of its own. It fails if any page's console is not clean. */
export function browserTest(name: string, flags: string, body: (scene: Scene) => Promise<void>) {
  test(name, async (context: TestContext) => {
    const server = new Server(flags.split(" "));
    context.after(() => server.dispose());
    await server.start();
    const browser: Browser = await launchChromium();
    context.after(() => browser.close());
    const visitors: Visitor[] = [];
    const visit = async (hash = "", options: BrowserContextOptions = {}, at = server) => {
      const visitor = await Visitor.open(browser, at.url + hash, options);
      visitors.push(visitor);
      return visitor;
    };
    try {
      await body({ server, visit });
    } finally {
      assert.deepEqual(
        visitors.flatMap((visitor) => visitor.console),
        [],
      );
    }
  });
}

export const ARROWS = ["", "ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"];

/** The two directions that lead away from the map's nearest edges. */
export async function roomyDirections(visitor: Visitor): Promise<[Direction, Direction]> {
  await until("play to start", () => visitor.mirror?.status.phase === Phase.RUNNING);
  const { head } = await visitor.spawned();
  const { width = 0, height = 0 } = visitor.mirror?.arena ?? {};
  return [
    head.x < width / 2 ? Direction.RIGHT : Direction.LEFT,
    head.y < height / 2 ? Direction.DOWN : Direction.UP,
  ];
}

/** Steers by `steer` until the player has gone `steps` ticks in `direction`. */
export async function walk(
  visitor: Visitor,
  direction: Direction,
  steps: number,
  steer: (direction: Direction) => Promise<unknown> = (to) =>
    visitor.page.keyboard.press(ARROWS[to] ?? ""),
): Promise<void> {
  await steer(direction);
  await until(`a step ${Direction[direction]}`, () => visitor.me?.facing === direction);
  const end = (visitor.mirror?.tick ?? 0) + steps - 1;
  await until("more steps", () => (visitor.mirror?.tick ?? 0) >= end);
}

/** Walks a "9" by keyboard. A key that a busy machine delays can spoil one, so it tries again. */
export async function captureByKeyboard(visitor: Visitor): Promise<void> {
  const [across, along] = await roomyDirections(visitor);
  const before = visitor.me?.score ?? 0;
  await until("a loop to close", async () => {
    await walk(visitor, across, 8);
    await walk(visitor, along, 2);
    await walk(visitor, opposite(across), 2);
    await walk(visitor, opposite(along), 7);
    return (visitor.me?.score ?? 0) > before;
  });
}
