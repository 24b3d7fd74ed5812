// Takes docs/images/match.png from a real match of bots, in the middle of a large capture.
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { Client, type Capture, type Mirror, type Point } from "kakomi-client";
import { WebSocket } from "ws";
import { launchChromium, Visitor } from "../test/support/browser.js";
import { ROOT } from "../test/support/paths.js";
import { Server } from "../test/support/server.js";
import { until } from "../test/support/until.js";

const OUTPUT = process.argv[2] ?? join(ROOT, "docs/images/match.png");
const FLAGS = "--map citadel --match-size 20 --bots 20 --tick-rate 20 --match-seconds 180";
const WARM_UP_TICKS = 700;
const SMALLEST_CAPTURE = 70;
const NEARBY = 17;
/** How far into the capture's sweep the picture is taken. */
const SWEEP_MS = 260;

// A screenshot takes longer than a sweep, so the page's frames are stopped first.
const FREEZER = `{
  const request = requestAnimationFrame;
  window.requestAnimationFrame = (draw) => request((now) => now >= window.freezeAt || draw(now));
}`;

function isWorthShowing(mirror: Mirror, capture: Capture, centre: Point): boolean {
  const cells = capture.spans.reduce((sum, { begin, end }) => sum + end - begin, 0);
  const near = ({ x, y }: Point) => Math.hypot((x - centre.x) / 1.6, y - centre.y) < NEARBY;
  const company = [...mirror.players.values()].filter(({ alive, head }) => alive && near(head));
  const inView = capture.outline.every((cell) => near(mirror.arena.pointOf(cell)));
  const { width, height } = mirror.arena;
  const central = Math.hypot(centre.x - width / 2, centre.y - height / 2) < 30;
  return cells >= SMALLEST_CAPTURE && company.length >= 4 && inView && central;
}

const server = new Server(FLAGS.split(" "));
const browser = await launchChromium();
try {
  await server.start();
  // Bots play only where somebody is. This client opens the match, and leaves it to the spectator.
  const opener = new Client(server.socketUrl, { WebSocket });
  opener.join({ name: "Opener" });
  const { matchId } = await until("a match", () => opener.mirror);
  const watcher = await Visitor.open(browser, `${server.url}#/watch/${matchId}`, {
    viewport: { width: 1280, height: 720 },
  });
  const { page } = watcher;
  await until("a view of the match", () => watcher.mirror).finally(() => opener.leave());
  await page.evaluate(FREEZER);
  await until("territory to build up", () => (watcher.mirror?.tick ?? 0) > WARM_UP_TICKS);

  await watcher.press("Follow the next player");
  const label = page.locator(".subject");
  const followed = await until("a player to follow", async () => {
    const name = await label.textContent();
    return [...(watcher.mirror?.players.values() ?? [])].find(
      ({ profile }) => profile.name === name,
    );
  });
  let frozen: Promise<unknown> | undefined;
  watcher.onTick = ({ captures }) => {
    const { mirror } = watcher;
    const centre = mirror?.players.get(followed.seat)?.head;
    if (!mirror || !centre || !captures.some((each) => isWorthShowing(mirror, each, centre)))
      return;
    frozen ??= page.evaluate(`window.freezeAt = performance.now() + ${SWEEP_MS}`);
  };
  await until("a large capture in view", () => frozen !== undefined, 130_000);
  await until("the frames to stop", () => page.evaluate("performance.now() > window.freezeAt"));
  mkdirSync(dirname(OUTPUT), { recursive: true });
  await page.screenshot({ path: OUTPUT, animations: "disabled" });
  console.log(OUTPUT);
} finally {
  await browser.close();
  await server.dispose();
}
