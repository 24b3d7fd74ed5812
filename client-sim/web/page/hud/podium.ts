import type { Client, MatchEnd, Standing } from "kakomi-client";
import { h, setText } from "../dom.js";
import { count, isolate, plural } from "../format.js";
import { lookOf } from "../palette.js";
import { hashOf } from "../route.js";
import { nameTag, swatch } from "../swatch.js";

const STEPS = 3;
const MOST_RUNNERS_UP = 4;

/** The end of a match: the best three, the next few, and the wait for the next. */
export function podium(end: MatchEnd, client: Client): HTMLElement {
  const { standings } = end;
  // One who came between two matches has a seat that was somebody else's in this one.
  const tookPart = client.me !== undefined || client.joined?.resumed === true;
  const isOwn = ({ seat }: Standing) => tookPart && seat === client.seat;
  const endless = client.mirror?.settings.matchSeconds === 0;
  const merit = ({ points, score }: Standing) =>
    endless ? plural(score, "cell") : `${count(points)} points`;

  const steps = standings.slice(0, STEPS).map((standing) => {
    const colour = standing.profile?.colour ?? 1;
    const step = h(
      "li",
      `step place-${standing.rank}`,
      swatch(colour),
      nameTag(standing.profile),
      h("span", "detail", merit(standing)),
      h("b", "block", String(standing.rank)),
    );
    step.style.setProperty("--colour", lookOf(colour).bright);
    return step;
  });
  const others = standings
    .slice(STEPS)
    .filter((standing, index) => index < MOST_RUNNERS_UP || isOwn(standing))
    .map((standing) =>
      h(
        "li",
        { class: isOwn(standing) && "own" },
        h("span", "rank", String(standing.rank)),
        swatch(standing.profile?.colour ?? 1),
        nameTag(standing.profile),
        h("span", "detail", merit(standing)),
      ),
    );
  return h(
    "section",
    { class: "panel stack podium", "aria-label": "Results" },
    h("h2", { role: "status" }, headline(standings, standings.find(isOwn))),
    h("ol", "steps", ...steps),
    others.length > 0 && h("ol", "roll", ...others),
    !client.replayStatus && footer(end, client.joined?.code ?? ""),
  );
}

function headline(standings: Standing[], own: Standing | undefined): string {
  const winners = standings.filter(({ rank }) => rank === 1);
  if (winners.length > 1) return "A draw";
  if (own?.rank === 1) return "You win!";
  const name = winners[0]?.profile?.name;
  return name === undefined ? "The match is over" : `${isolate(name)} wins`;
}

function footer({ matchId, nextMatchMs }: MatchEnd, code: string): HTMLElement {
  const wait = h("span", "detail");
  const startsAt = performance.now() + nextMatchMs;
  const countDown = () => {
    const seconds = Math.ceil((startsAt - performance.now()) / 1000);
    setText(wait, seconds > 0 ? `Next match in ${seconds}` : "");
    if (seconds > 0) setTimeout(countDown, 250);
  };
  countDown();
  // In a tab of its own, so that the player keeps its seat.
  const link = { href: hashOf(["replay", matchId], { code }), target: "_blank", rel: "opener" };
  return h("footer", {}, wait, h("a", link, "Watch the replay"));
}
