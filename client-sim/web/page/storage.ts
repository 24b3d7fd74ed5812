// A browser may refuse storage, as in a sandboxed frame. Values then last as long as the page.
function stored(area: "localStorage" | "sessionStorage", name: string) {
  const key = `kakomi.${name}`;
  let fallback = "";
  return {
    get(): string {
      try {
        return window[area].getItem(key) ?? fallback;
      } catch {
        return fallback;
      }
    },
    set(value: string): void {
      fallback = value;
      try {
        window[area].setItem(key, value);
      } catch {
        // The fallback has it.
      }
    },
  };
}

export const playerName = stored("localStorage", "name");
export const playerColour = stored("localStorage", "colour");
export const accessToken = stored("sessionStorage", "token");

export interface Preference {
  get(): boolean;
  set(on: boolean): void;
}

function preference(name: string, systemQuery: string): Preference {
  const choice = stored("localStorage", name);
  const system = matchMedia(systemQuery);
  let chosen = choice.get();
  return {
    get: () => (chosen === "" ? system.matches : chosen === "on"),
    set: (on) => choice.set((chosen = on ? "on" : "off")),
  };
}

export const reducedMotion = preference("reduced-motion", "(prefers-reduced-motion: reduce)");
export const boldPatterns = preference("bold-patterns", "(prefers-contrast: more)");

const seat = stored("sessionStorage", "seat");

/** The seat that this tab holds, for taking back after a reload of the same address. */
export const heldSeat = {
  save(token: Uint8Array): void {
    seat.set(`${token.join()} ${location.hash}`);
  },
  load(): Uint8Array | undefined {
    const [token, hash] = seat.get().split(" ");
    return token && hash === location.hash ? Uint8Array.from(token.split(","), Number) : undefined;
  },
  forget(): void {
    seat.set("");
  },
};
