import type { Client, Overview } from "kakomi-client";
import { everyFrame, h, icon, setChildren } from "../dom.js";
import { Renderer } from "../draw/renderer.js";
import { sentence } from "../format.js";
import { Banner } from "../hud/banner.js";
import { Feed } from "../hud/feed.js";
import { Gauges } from "../hud/gauges.js";
import { lessonLine } from "../hud/lesson.js";
import { podium } from "../hud/podium.js";
import { Standings } from "../hud/standings.js";
import { lookOf } from "../palette.js";
import { boldPatterns, reducedMotion } from "../storage.js";
import { Camera, pixelRatio } from "./camera.js";
import { Motion } from "./motion.js";
import { ranking, type Ranked } from "./ranking.js";
import { Steering } from "./steering.js";

const HUD_EVERY_MS = 100;

/** A match on screen: the board and all round it that players and spectators share. */
export class Stage {
  readonly element: HTMLElement;
  readonly canvas = h("canvas", { class: "board", role: "img", "aria-label": "The arena" });
  /** The place for controls, at the bottom. */
  readonly dock = h("div", "dock");
  readonly camera = new Camera();
  readonly steering: Steering;
  readonly overlays = { graph: false, captures: false };
  private readonly minimap = h("canvas", { class: "minimap", "aria-hidden": "true" });
  private readonly panels = h("div", "panels");
  private readonly motion: Motion;
  private readonly banner: Banner;
  private readonly gauges: Gauges;
  private readonly standings: Standings;
  private renderer: Renderer | undefined;
  private overview: Overview | undefined;
  private matchId = "";
  private drawnAt = 0;
  private hudShownAt = 0;

  constructor(
    private readonly client: Client,
    backHash: string,
    signal: AbortSignal,
  ) {
    document.title = "Kakomi";
    this.steering = new Steering(client);
    this.motion = new Motion(client, this.steering);
    this.banner = new Banner(client);
    this.gauges = new Gauges(client);
    this.standings = new Standings(client, (seat) => this.camera.aimAt(seat));
    const feed = new Feed(client);
    const leave = h(
      "a",
      { class: "round", href: backHash, "aria-label": "Leave", title: "Leave" },
      icon("close"),
    );
    this.dock.append(lessonLine(client));
    this.element = h(
      "main",
      "stage",
      this.canvas,
      h("div", "hud corner", leave, this.gauges.ping),
      this.gauges.element,
      this.standings.element,
      feed.element,
      this.minimap,
      this.banner.element,
      this.panels,
      this.dock,
    );

    client.on("snapshot", (mirror) => {
      if (mirror.matchId !== this.matchId) this.camera.cut();
      this.matchId = mirror.matchId;
      this.overview = undefined;
      this.renderer = new Renderer(mirror, this.canvas, this.minimap);
      this.element.classList.add("ready");
      // The server may have given another colour than the one wished for.
      if (client.me)
        this.element.style.setProperty("--own", lookOf(mirror.colourOf(client.seat)).bright);
      this.present(undefined);
    });
    client.on("tick", (events) => this.renderer?.noteTick(events, performance.now()));
    client.on("overview", (overview) => {
      this.overview = overview;
      if (overview.minimap) this.renderer?.noteMinimap(overview.minimap);
    });
    client.on("matchEnd", (end) => this.present(podium(end, client)));
    client.on("notice", ({ message }) => feed.add(sentence(message), true));
    const observer = new ResizeObserver(() => this.resize());
    observer.observe(this.element);
    signal.addEventListener("abort", () => observer.disconnect());
    everyFrame(signal, (now) => this.draw(now));
  }

  /** Shows a panel over the board, in place of any other. */
  present(panel: HTMLElement | undefined): void {
    if (panel?.parentNode === this.panels) return;
    setChildren(this.panels, panel);
    panel?.querySelector<HTMLElement>(".primary")?.focus();
  }

  ranking(): Ranked[] {
    const { mirror, seat } = this.client;
    return mirror ? ranking(mirror, this.overview, seat) : [];
  }

  private resize(): void {
    this.camera.width = this.element.clientWidth;
    this.camera.height = this.element.clientHeight;
  }

  private draw(now: number): void {
    const { camera, canvas, client } = this;
    const elapsedMs = now - this.drawnAt;
    this.drawnAt = now;
    if (now - this.hudShownAt >= HUD_EVERY_MS) {
      this.hudShownAt = now;
      this.banner.update(this.panels.hasChildNodes());
      this.gauges.update();
      this.minimap.hidden = camera.subject === "map";
      this.standings.update(this.ranking(), camera.subject);
    }
    const { mirror } = client;
    if (!mirror || camera.width <= 1) return;

    const ratio = pixelRatio();
    const [width, height] = [Math.round(camera.width * ratio), Math.round(camera.height * ratio)];
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const figures = this.motion.figures(mirror, now, elapsedMs);
    const waitsForNextMatch = client.seat !== 0 && !client.me;
    if (client.seat !== 0) {
      const standIn = mirror.windowed ? (figures[0]?.player.seat ?? client.seat) : "map";
      camera.aimAt(waitsForNextMatch ? standIn : client.seat);
    }
    const followed = figures.find(({ player }) => player.seat === camera.subject);
    camera.update(mirror, followed?.head, elapsedMs, reducedMotion.get());
    this.renderer?.draw({
      now,
      centre: camera.centre,
      cellSize: camera.cellSize,
      pixelRatio: ratio,
      figures,
      ownSeat: client.seat,
      boldPatterns: boldPatterns.get(),
      reducedMotion: reducedMotion.get(),
      overlays: this.overlays,
    });
  }
}
