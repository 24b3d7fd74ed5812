import { Client } from "kakomi-client";

/** A client of the server that the page came from. It leaves when its screen does. */
export function connect(signal: AbortSignal): Client {
  // Relative, so that a proxy may serve the page under a path of its own.
  const url = new URL("ws", location.href);
  url.protocol = url.protocol.replace("http", "ws");
  const client = new Client(url.href);
  signal.addEventListener("abort", () => client.leave());
  return client;
}
