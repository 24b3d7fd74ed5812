import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { after } from "node:test";
import { ALONE, browserTest, captureByKeyboard } from "../support/scene.js";
import { Server } from "../support/server.js";
import { until } from "../support/until.js";

// To Redis, port 0 means none.
const probe = createServer().listen(0, "127.0.0.1");
await once(probe, "listening");
const { port } = probe.address() as AddressInfo;
probe.close();
const redis = spawn("redis-server", ["--bind", "127.0.0.1", "--port", `${port}`, "--save", ""]);
after(() => redis.kill());

const FLAGS = `${ALONE} --redis redis://127.0.0.1:${port}`;

browserTest(
  "a page is sent to the open match on another server, and follows it when that one drains",
  FLAGS,
  async ({ server, visit }) => {
    const peer = new Server(FLAGS.split(" "));
    try {
      await peer.start();
      const metrics = async (of: Server) => (await fetch(`${of.url}metrics`)).text();
      for (const each of [server, peer]) {
        await until("a fleet", async () => (await metrics(each)).includes("kakomi_fleet_peers 1"));
      }
      const ann = await visit("", {}, peer);
      await ann.enter("Ann");
      await ann.spawned();
      const bob = await visit();
      await bob.enter("Bob");
      await bob.spawned();
      const matchId = ann.mirror?.matchId;
      assert.equal(bob.mirror?.matchId, matchId);

      await peer.kill("SIGTERM");
      await until("both to resume", () => ann.resumes > 0 && bob.resumes > 0);
      assert.match(await metrics(server), /^kakomi_resumes_total [1-9]/m);
      await captureByKeyboard(ann);
      assert.equal(ann.mirror?.matchId, matchId);
    } finally {
      await peer.dispose();
    }
  },
);
