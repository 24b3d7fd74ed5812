/** What the URL's hash says, as in "#/replay/ID?code=CODE". */
export interface Route {
  readonly path: readonly string[];
  readonly query: URLSearchParams;
}

export function parseRoute(hash: string): Route {
  // "#token=..." is short for "#/?token=...".
  const text = hash.replace(/^#/, "").replace(/^(?=\w+=)/, "?");
  const split = text.includes("?") ? text.indexOf("?") : text.length;
  const path = text.slice(0, split).split("/").filter(Boolean).map(decode);
  return { path, query: new URLSearchParams(text.slice(split)) };
}

export function hashOf(path: readonly string[], query: Record<string, string> = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== "");
  const search = new URLSearchParams(given).toString();
  return `#/${path.map(encodeURIComponent).join("/")}${search && "?"}${search}`;
}

function decode(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}
