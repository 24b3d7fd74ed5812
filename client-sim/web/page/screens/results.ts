import { fetchResults, type Result } from "../api.js";
import { h, icon } from "../dom.js";
import { ago, duration, plural } from "../format.js";
import { hashOf } from "../route.js";
import { nameTag, swatch } from "../swatch.js";
import { pagedList } from "./paged_list.js";
import type { Screen } from "./screen.js";
import { sheet, shell } from "./shell.js";

/** Past public matches or, with `code`, those of a private room. */
export function resultsScreen(code: string): Screen {
  return ({ signal }) => {
    let cursor = "";
    const list = pagedList("No match has finished yet.", async () => {
      const { results, next_cursor, more } = await fetchResults(cursor, code, signal);
      cursor = next_cursor;
      const matches = results.filter(({ kind }) => kind === "finished" || kind === "stopped");
      return { rows: matches.map((result) => resultRow(result, code)), more };
    });
    return shell("#/replay", sheet("Replays", "Past matches, the newest first.", list));
  };
}

function resultRow(result: Result, code: string): HTMLElement {
  const { match_id, map, rules, ticks, tick_rate, ended_at, replay, players } = result;
  const [winner, second] = players;
  const outcome =
    winner && second?.rank !== winner.rank
      ? [nameTag(winner), h("span", "detail", result.kind === "stopped" ? "led" : "won")]
      : [winner ? "A draw" : "Nobody played"];
  const facts = [map, `${rules} rules`, plural(players.length, "player"), ago(ended_at)];
  const parts = [
    swatch(winner?.colour ?? 1),
    h("span", "lines", h("span", "title", ...outcome), h("span", "detail", facts.join(" · "))),
    h("span", "figure", duration(ticks / tick_rate)),
  ];
  return replay === null
    ? h("div", "row", ...parts, h("span", "detail", "No replay"))
    : h(
        "a",
        { class: "row", href: hashOf(["replay", match_id], { code }) },
        ...parts,
        icon("play"),
      );
}
