import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { WEB } from "../support/paths.js";

const run = (cwd: string, command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd, encoding: "utf8" });

const CONSUMER = `
import { Client, Direction, type Welcome } from "kakomi-client";
import { WebSocket, WebSocketServer } from "ws";

const server = new WebSocketServer({ host: "127.0.0.1", port: 0 }, () => {
  const { port } = server.address() as { port: number };
  const client = new Client("ws://127.0.0.1:" + port, { WebSocket });
  client.on("welcome", (welcome: Welcome) => {
    console.log(welcome.server, Direction.LEFT);
    client.close();
    server.close();
  });
});
server.on("connection", (socket) => socket.send(Buffer.from("1a0412026869", "hex")));
`;

test("the packed client compiles and connects in Node.js, with its own dependencies", (context) => {
  const home = mkdtempSync(join(tmpdir(), "kakomi-client-"));
  context.after(() => rmSync(home, { recursive: true }));
  run(WEB, "npm", "pack", "--silent", "--workspace=client", `--pack-destination=${home}`);
  const installed = join(home, "node_modules/kakomi-client");
  mkdirSync(installed, { recursive: true });
  const [tarball = ""] = readdirSync(home).filter((name) => name.endsWith(".tgz"));
  run(home, "tar", "-xzf", tarball, "-C", installed, "--strip-components=1");

  const manifest = JSON.parse(readFileSync(join(installed, "package.json"), "utf8")) as {
    dependencies: object;
  };
  for (const name of [...Object.keys(manifest.dependencies), "ws", "@types/ws", "@types/node"]) {
    const link = join(home, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(WEB, "node_modules", name), link);
  }
  writeFileSync(join(home, "main.mts"), CONSUMER);
  const tsc = join(WEB, "node_modules/.bin/tsc");
  run(home, tsc, "--strict", "--skipLibCheck", "--module", "nodenext", "main.mts");
  assert.equal(run(home, process.execPath, "main.mjs"), "hi 4\n");
});

test("the page is under 150 kB compressed", () => {
  run(WEB, process.execPath, "scripts/build.js");
  const files = readdirSync(join(WEB, "dist")).map((name) => readFileSync(join(WEB, "dist", name)));
  assert.ok(files.length > 0);
  assert.ok(files.reduce((sum, file) => sum + gzipSync(file).length, 0) < 150_000);
});
