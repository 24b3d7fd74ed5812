export interface ScreenContext {
  /** Aborts when another screen takes over. */
  readonly signal: AbortSignal;
  /** Shows another screen at the same address. */
  readonly show: (screen: Screen) => void;
}

export type Screen = (context: ScreenContext) => HTMLElement;
