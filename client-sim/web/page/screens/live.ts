import { Phase, type MatchSummary } from "kakomi-client";
import { every, h, setText } from "../dom.js";
import { duration, plural } from "../format.js";
import { hashOf } from "../route.js";
import { connect } from "../server.js";
import type { Screen } from "./screen.js";
import { emptyState, sheet, shell } from "./shell.js";

const REFRESH_MS = 2000;

export const liveScreen: Screen = ({ signal }) => {
  const list = h("div", "list", emptyState("Asking the server…", false));
  const nothing = emptyState("No match is on right now.");
  // Rows outlive a refresh, so that a click or the keyboard's focus is not lost.
  let rows = new Map<string, MatchRow>();
  const client = connect(signal);
  client.on("welcome", () => client.listMatches());
  every(REFRESH_MS, signal, () => client.listMatches());
  client.on("matchList", ({ matches }) => {
    rows = new Map(matches.map((match) => [match.id, rows.get(match.id) ?? new MatchRow(match)]));
    const shown = matches.flatMap((match) => rows.get(match.id)?.update(match) ?? []);
    const wanted = shown.length > 0 ? shown : [nothing];
    const same =
      wanted.length === list.children.length && wanted.every((row, i) => row === list.children[i]);
    if (!same) list.replaceChildren(...wanted);
  });
  client.on("state", (state) => {
    if (state !== "reconnecting") return;
    list.replaceChildren(emptyState("The server does not answer. Trying again…", false));
  });
  return shell("#/watch", sheet("Live matches", "Pan, zoom, or follow a player.", list));
};

class MatchRow {
  private readonly crowd = h("span", "detail");
  private readonly time = h("span", "figure");
  private readonly element: HTMLElement;

  constructor({ id, map, rules }: MatchSummary) {
    const title = h("span", "title", h("b", {}, map), h("small", "badge", rules));
    const link = { class: "row", href: hashOf(["watch", id]) };
    this.element = h(
      "a",
      link,
      h("span", "live"),
      h("span", "lines", title, this.crowd),
      this.time,
    );
  }

  update({ players, bots, spectators, phase, secondsLeft }: MatchSummary): HTMLElement {
    const crowd = [plural(players - bots, "person", "people")];
    if (bots > 0) crowd.push(plural(bots, "bot"));
    if (spectators > 0) crowd.push(`${spectators} watching`);
    setText(this.crowd, crowd.join(" · "));
    const running = secondsLeft === 0 ? "Endless" : `${duration(secondsLeft)} left`;
    setText(this.time, phase === Phase.RUNNING ? running : "Starting");
    return this.element;
  }
}
