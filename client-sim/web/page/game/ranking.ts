import type { Mirror, Overview, Profile } from "kakomi-client";

export interface Ranked {
  readonly rank: number;
  readonly seat: number;
  readonly profile?: Profile;
  readonly points: number;
  readonly score: number;
}

/** The best first. In a windowed match, the server's ten leaders and the client's own player. */
export function ranking(mirror: Mirror, overview: Overview | undefined, ownSeat: number): Ranked[] {
  if (mirror.windowed && overview) {
    const leaders = overview.leaders.map((each) => ({ ...each, points: Number(each.points) }));
    const me = mirror.players.get(ownSeat);
    const listed = leaders.some(({ seat }) => seat === ownSeat);
    return me && !listed ? [...leaders, { ...me, rank: overview.rank }] : leaders;
  }
  const merit = mirror.settings.matchSeconds === 0 ? "score" : "points";
  const players = [...mirror.players.values()];
  type Player = (typeof players)[number];
  const compare = (a: Player, b: Player) => b[merit] - a[merit] || b.knockouts - a.knockouts;
  return players.sort(compare).map((player) => ({
    ...player,
    rank: players.findIndex((other) => compare(other, player) === 0) + 1,
  }));
}
