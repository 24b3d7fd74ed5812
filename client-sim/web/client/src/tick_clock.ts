const WINDOW_MS = 2500;
const LEAST_MARGIN_MS = 10;
const MOST_LEAD_MS = 1500;
const ROUND_TRIPS_KEPT = 5;

/**
 * Estimates the server's ticks from the arrival of diffs. Times are those of `performance.now()`.
 *
 * A network only ever delays, so the earliest recent arrival is the truest. That also makes a
 * backlog, as after time in a hidden tab, harmless.
 */
export class TickClock {
  periodMs = 100;
  /** How much later than the earliest most diffs arrive. */
  jitterMs = 0;
  /** For recent ticks, the time at which tick 0 would have arrived, going by that tick. */
  private origins: number[] = [];
  private origin = 0;
  private roundTrips: number[] = [];
  private marginMs = LEAST_MARGIN_MS;

  /** The median of the last few pings; undefined before the first. */
  get roundTripMs(): number | undefined {
    return quantile(this.roundTrips, 0.5);
  }

  /** How long before a tick's diff arrives a turn must leave to be in it. */
  get leadMs(): number {
    return Math.min((this.roundTripMs ?? 0) + this.jitterMs + this.marginMs, MOST_LEAD_MS);
  }

  restart(tick: number, periodMs: number, now: number): void {
    this.periodMs = periodMs;
    this.origins = [];
    this.noteTick(tick, now);
  }

  noteTick(tick: number, now: number): void {
    this.origins.push(now - tick * this.periodMs);
    if (this.origins.length > Math.max(4, WINDOW_MS / this.periodMs)) this.origins.shift();
    this.origin = Math.min(...this.origins);
    this.jitterMs = Math.min((quantile(this.origins, 0.8) ?? 0) - this.origin, this.periodMs);
  }

  noteRoundTrip(ms: number): void {
    this.roundTrips = [...this.roundTrips, ms].slice(-ROUND_TRIPS_KEPT);
  }

  /** A late turn widens the margin at once, and timely ones narrow it slowly. */
  noteTurn(earlyMs: number): void {
    this.marginMs =
      earlyMs < 0
        ? Math.min(this.marginMs + Math.min(5 - earlyMs, 30), 150)
        : Math.max(this.marginMs * 0.95, LEAST_MARGIN_MS);
  }

  /** The tick whose diff is arriving at `now`, with its fraction. */
  tickAt(now: number): number {
    return (now - this.origin) / this.periodMs;
  }

  /** The first tick that a turn sent at `now` will be in time for. */
  nextOpenTick(now: number): number {
    return Math.floor(this.tickAt(now + this.leadMs)) + 1;
  }
}

function quantile(values: readonly number[], share: number): number | undefined {
  return [...values].sort((a, b) => a - b)[Math.floor((values.length - 1) * share)];
}
