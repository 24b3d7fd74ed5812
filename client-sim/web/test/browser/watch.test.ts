import assert from "node:assert/strict";
import { Client, DIRECTIONS } from "kakomi-client";
import { WebSocket } from "ws";
import type { Visitor } from "../support/browser.js";
import { browserTest } from "../support/scene.js";
import type { Server } from "../support/server.js";
import { until } from "../support/until.js";

/** Bots play only where a person is, so one joins from Node.js for as long as `body` lasts. */
async function withPlayer(server: Server, body: (client: Client) => Promise<void>): Promise<void> {
  const client = new Client(server.socketUrl, { WebSocket });
  try {
    client.join({ name: "<i>Ann</i>" });
    await until("a match", () => client.me);
    await body(client);
  } finally {
    client.leave();
  }
}

function boardPicture({ page }: Visitor): Promise<string> {
  return page.locator("canvas.board").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
}

browserTest(
  "a spectator finds a live match, follows a player, and moves its window",
  "--map 1000x1000 --match-size 100 --bots 8 --match-seconds 0",
  ({ server, visit }) =>
    withPlayer(server, async () => {
      const watcher = await visit("#/watch");
      const { page } = watcher;
      await page.getByRole("link", { name: /1000x1000.*1 person · 7 bots/ }).click();
      const mirror = await until("a snapshot", () => watcher.mirror);
      assert.ok(mirror.windowed);

      await page.getByRole("button", { name: "<i>Ann</i>" }).click();
      await page.locator(".subject").getByText("<i>Ann</i>").waitFor();
      await until("the window to reach her", () =>
        [...(watcher.mirror?.players.values() ?? [])].some(({ profile }) => !profile.bot),
      );
      await watcher.press("Map");
      await until(
        "the window to reach the middle",
        () => watcher.mirror?.territory.ownerAt(500, 500) !== undefined,
      );
      await page.mouse.move(430, 270);
      await page.mouse.down();
      await page.mouse.move(330, 270);
      await page.mouse.up();
      await page.getByText("Free view").waitFor();
      await until(
        "the window to follow the drag",
        () => watcher.mirror?.territory.ownerAt(500, 500) === undefined,
      );
    }),
);

browserTest(
  "a past match is listed, and its replay pauses, seeks and changes speed",
  "--map 48x48 --match-size 4 --bots 0 --tick-rate 60 --match-seconds 4",
  async ({ server, visit }) => {
    let matchId = "";
    await withPlayer(server, async (client) => {
      // Four turns in a row are the smallest loop, which earns a place among the high scores.
      client.on("tick", ({ diff }) => {
        if (diff.tick % 30 === 0) for (const direction of DIRECTIONS) client.turn(direction);
      });
      client.on("matchEnd", (end) => (matchId ||= end.matchId));
      await until("the match to end", () => matchId);
    });
    // Results are stored once a second, and the page asks only once.
    await until("the result to be stored", async () =>
      (await (await fetch(`${server.url}api/v1/leaderboard`)).text()).includes(matchId),
    );
    const watcher = await visit("#/leaderboard");
    const { page } = watcher;
    await page.getByText("<i>Ann</i>").first().waitFor();
    await page.getByRole("link", { name: "Replays" }).click();
    await page.locator(`a[href="#/replay/${matchId}"]`).click();
    await watcher.press("Pause");
    await page.getByRole("button", { name: "Play", exact: true }).waitFor();

    const seek = async (tick: number) => {
      await page.getByLabel("Position").fill(String(tick));
      await until(`tick ${tick}`, () => watcher.mirror?.tick === tick);
      return watcher.mirror?.hash;
    };
    const late = await seek(361);
    await page.getByText("0:06 /").waitFor();
    const early = await seek(61);
    await page.getByText("0:01 /").waitFor();
    assert.notEqual(early, late);
    assert.equal(await seek(361), late);

    let before = "";
    await until(
      "the picture to rest",
      async () => before === (before = await boardPicture(watcher)),
    );
    await watcher.press("Graph");
    await until("the graph to be drawn", async () => (await boardPicture(watcher)) !== before);

    await seek(200);
    await watcher.press("Winding");
    await page.getByLabel("Speed").selectOption("400");
    await watcher.press("Play");
    await until(
      "the end",
      async () =>
        String(watcher.mirror?.tick) === (await page.getByLabel("Position").getAttribute("max")),
    );
  },
);
