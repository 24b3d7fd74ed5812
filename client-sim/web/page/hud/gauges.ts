import { Phase, type Client } from "kakomi-client";
import { h, setText } from "../dom.js";
import { count, duration } from "../format.js";

const URGENT_SECONDS = 10;
const SLOW_PING_MS = 150;

/** The match clock, the player's own score, and the ping. */
export class Gauges {
  private readonly clock = h("span", { class: "clock", role: "timer" });
  private readonly score = h("output", { "aria-label": "Your cells", "aria-live": "off" });
  private readonly cells = h("span", "cells", this.score, " cells");
  readonly element = h("div", "hud gauges", this.clock, this.cells);
  readonly ping = h("span", { class: "ping", title: "Round trip to the server" });

  constructor(private readonly client: Client) {}

  update(): void {
    const { mirror, me, clock, replayStatus } = this.client;
    if (!mirror) return;
    const { settings, status } = mirror;
    const seconds = status.ticksLeft / settings.tickRate;
    const timed = settings.matchSeconds > 0;
    setText(this.clock, timed ? duration(seconds) : "∞");
    const urgent = timed && status.phase === Phase.RUNNING && seconds <= URGENT_SECONDS;
    this.clock.classList.toggle("urgent", urgent);
    this.cells.hidden = !me;
    setText(this.score, count(me?.score ?? 0));
    const ms = clock.roundTripMs;
    this.ping.hidden = ms === undefined || replayStatus !== undefined;
    this.ping.classList.toggle("slow", (ms ?? 0) > SLOW_PING_MS);
    setText(this.ping, `${Math.round(ms ?? 0)} ms`);
  }
}
