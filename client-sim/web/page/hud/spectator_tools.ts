import type { Client } from "kakomi-client";
import { button, every, h, icon, setText } from "../dom.js";
import { SMALLEST_GRAPH_CELL } from "../draw/overlays.js";
import { nameOf } from "../game/narration.js";
import type { Stage } from "../game/stage.js";

const REFRESH_MS = 200;
/** A map that would have smaller cells than this, in CSS pixels, opens on its leader. */
const SMALLEST_OPENING_CELL = 3;

/** Whom to follow, and the overlays. It also keeps a windowed match's window under the camera. */
export function spectatorTools(stage: Stage, client: Client, signal: AbortSignal): HTMLElement {
  const { camera, overlays } = stage;
  const subject = h("span", "subject");
  const hint = h("span", "detail");
  const cycle = (by: number) => {
    const seats = stage.ranking().map(({ seat }) => seat);
    const at = seats.findIndex((seat) => seat === camera.subject);
    const next = seats.at(at < 0 ? Math.min(by, 0) : (at + by) % seats.length);
    if (next !== undefined) camera.aimAt(next);
  };
  const overlayToggle = (key: keyof typeof overlays, label: string, title: string) => {
    const flip = () =>
      element.setAttribute("aria-pressed", String((overlays[key] = !overlays[key])));
    const element: HTMLElement = button({ "aria-pressed": "false", title }, flip, label);
    return element;
  };

  let lookedAt = "";
  let opened = false;
  client.on("snapshot", ({ arena, windowed }) => {
    const fitted = Math.min(innerWidth / arena.width, innerHeight / arena.height);
    if (!opened && (windowed || fitted < SMALLEST_OPENING_CELL)) cycle(1);
    opened = true;
  });
  client.on("joined", () => (lookedAt = ""));
  every(REFRESH_MS, signal, () => {
    const { mirror } = client;
    if (!mirror) return;
    const aim = camera.subject;
    const known = stage.ranking().find(({ seat }) => seat === aim)?.profile?.name;
    const view = aim === "map" ? "Whole map" : "Free view";
    setText(subject, typeof aim === "number" ? (known ?? nameOf(mirror, aim)) : view);
    const tooFar = overlays.graph && camera.cellSize < SMALLEST_GRAPH_CELL;
    setText(hint, tooFar ? "Zoom in to see the graph" : "");
    if (!mirror.windowed) return;
    const centre = { x: Math.round(camera.centre.x), y: Math.round(camera.centre.y) };
    const at =
      typeof aim === "number"
        ? ({ case: "seat", value: aim } as const)
        : ({ case: "cell", value: mirror.arena.cellAt(centre) } as const);
    const look = [mirror.matchId, at.case, at.value].join();
    if (look !== lookedAt) client.look({ at });
    lookedAt = look;
  });

  return h(
    "div",
    "hud tools",
    button({ "aria-label": "Follow the previous player" }, () => cycle(-1), icon("back")),
    subject,
    button({ "aria-label": "Follow the next player" }, () => cycle(1), icon("next")),
    button({ title: "Show the whole map" }, () => camera.aimAt("map"), "Map"),
    overlayToggle("graph", "Graph", "The navigation graph that bots walk"),
    overlayToggle("captures", "Winding", "Each loop’s winding, and the order of its fill"),
    hint,
  );
}
