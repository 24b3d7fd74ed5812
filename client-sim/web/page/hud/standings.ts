import type { Client } from "kakomi-client";
import { button, h, setText } from "../dom.js";
import { shortCount } from "../format.js";
import type { Ranked } from "../game/ranking.js";
import { nameTag, swatch } from "../swatch.js";

const MOST_ROWS = 8;
const MOST_ROWS_ON_A_PHONE = 3;

/** The leaders, and the player wherever it stands. A spectator clicks a row to follow. */
export class Standings {
  private readonly list = h("ol");
  readonly element = h(
    "section",
    { class: "hud standings", "aria-label": "Standings" },
    h("header", {}, h("span", "score", "Cells"), h("span", "points", "Points")),
    this.list,
  );
  private readonly rows: Row[] = [];
  private readonly small = matchMedia("(max-width: 700px), (max-height: 500px)");

  constructor(
    private readonly client: Client,
    private readonly follow: (seat: number) => void,
  ) {}

  update(ranking: readonly Ranked[], followed: unknown): void {
    const { seat: ownSeat, mirror } = this.client;
    const marked = ownSeat === 0 ? followed : ownSeat;
    const most = this.small.matches ? MOST_ROWS_ON_A_PHONE : MOST_ROWS;
    const shown = ranking.filter(({ seat }, index) => index < most || seat === marked);
    this.element.classList.toggle("endless", mirror?.settings.matchSeconds === 0);
    for (const row of this.rows.splice(shown.length)) row.element.remove();
    shown.forEach((entry, index) => {
      const row = (this.rows[index] ??= new Row(this.follow));
      if (!row.element.parentNode) this.list.append(row.element);
      row.update(entry, entry.seat === marked, ownSeat === 0);
    });
  }
}

class Row {
  private readonly rank = h("span", "rank");
  private readonly who = h("span", "who");
  private readonly score = h("span", "score");
  private readonly points = h("span", "points");
  private readonly button: HTMLButtonElement;
  readonly element: HTMLElement;
  private seat = 0;
  private identity = "";

  constructor(follow: (seat: number) => void) {
    this.button = button({}, () => follow(this.seat), this.rank, this.who, this.score, this.points);
    this.element = h("li", {}, this.button);
  }

  update({ rank, seat, profile, points, score }: Ranked, marked: boolean, canFollow: boolean) {
    this.seat = seat;
    const identity = [profile?.colour, profile?.bot, profile?.name].join();
    if (identity !== this.identity) {
      this.identity = identity;
      this.who.replaceChildren(swatch(profile?.colour ?? 1), nameTag(profile));
    }
    setText(this.rank, String(rank));
    setText(this.score, shortCount(score));
    setText(this.points, shortCount(points));
    this.element.classList.toggle("own", marked);
    this.button.disabled = !canFollow;
  }
}
