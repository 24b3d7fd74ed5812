import { Phase, type Client } from "kakomi-client";
import { h, setText } from "../dom.js";
import { narrateKnockout } from "../game/narration.js";

interface Message {
  readonly title: string;
  readonly detail?: string;
  readonly kind?: "count" | "out";
}

/** The big message over the board: the countdown, a knock-out, a lost connection. */
export class Banner {
  private readonly title = h("strong", { role: "status" });
  private readonly detail = h("span");
  readonly element = h("div", { class: "banner", hidden: true }, this.title, this.detail);
  private lastFall: string | undefined;

  constructor(private readonly client: Client) {
    client.on("snapshot", () => (this.lastFall = undefined));
    client.on("tick", ({ diff }) => {
      const own = diff.knockouts.find(({ seat }) => seat === client.seat);
      if (own && client.mirror) this.lastFall = narrateKnockout(client.mirror, own, client.seat);
    });
  }

  update(panelIsUp: boolean): void {
    const message = panelIsUp && this.client.state !== "reconnecting" ? undefined : this.message();
    this.element.hidden = !message;
    this.element.className = `banner ${message?.kind ?? ""}`;
    setText(this.title, message?.title ?? "");
    setText(this.detail, message?.detail ?? "");
  }

  private message(): Message | undefined {
    const { mirror, joined, me, seat, state } = this.client;
    if (!mirror) {
      const detail = state === "reconnecting" ? "The server does not answer yet" : "";
      return { title: "Connecting…", detail };
    }
    if (!joined) {
      return { title: "Reconnecting…", detail: seat === 0 ? "" : "Your seat is kept for a while" };
    }
    const secondsUntil = (tick: number) => (tick - mirror.tick) / mirror.settings.tickRate;
    const { phase, countdownEndTick } = mirror.status;
    if (phase === Phase.PAUSED) {
      return { title: "Paused", detail: "The server has restarted, and waits for its players" };
    }
    if (seat !== 0 && !me) {
      return { title: "You are in the next match", detail: "This one is about to end" };
    }
    if (phase === Phase.COUNTDOWN) {
      const seconds = Math.max(1, Math.ceil(secondsUntil(countdownEndTick)));
      return { title: String(seconds), kind: "count" };
    }
    if (!me || me.alive) return undefined;
    const wait = secondsUntil(me.respawnTick);
    const detail = wait > 0 ? `Back in ${wait.toFixed(1)}` : "Waiting for room on the map";
    return { title: this.lastFall ?? "You are out", detail, kind: "out" };
  }
}
