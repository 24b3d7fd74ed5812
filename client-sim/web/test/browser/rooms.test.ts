import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Phase } from "kakomi-client";
import { programPath } from "../support/paths.js";
import { browserTest } from "../support/scene.js";
import { until } from "../support/until.js";

const MARKUP = "<img src=x><b>&amp;\"'";

browserTest(
  "two pages meet in a private room, where a name full of markup is text",
  "--bots 0",
  async ({ visit }) => {
    const ann = await visit();
    await ann.enter("Ann", "Private room");
    await ann.page.getByLabel("Seats").fill("2");
    await ann.press("Open the room");
    const link = await ann.page.getByLabel("Link to this room").inputValue();

    const guest = await visit(new URL(link).hash);
    await guest.enter(MARKUP, "Join room");
    await guest.page.getByText("Waiting for").waitFor();
    await ann.page
      .getByRole("list", { name: "Players" })
      .getByText(MARKUP, { exact: true })
      .waitFor();

    const third = await visit(new URL(link).hash);
    await third.enter("Cy", "Join room");
    await third.page.getByRole("link", { name: "Watch instead" }).click();
    await until("a view of the room", () => third.mirror?.players.size === 2);
    await third.page.close();

    await ann.press("Start");
    for (const visitor of [ann, guest]) {
      const { page } = visitor;
      await until("play to start", () => visitor.mirror?.status.phase === Phase.RUNNING);
      const standings = page.getByRole("region", { name: "Standings" });
      for (const name of ["Ann", MARKUP])
        await standings.getByText(name, { exact: true }).waitFor();
      assert.equal(await page.locator("img").count(), 0);
    }
    assert.equal(ann.mirror?.matchId, guest.mirror?.matchId);

    await guest.page.getByRole("link", { name: "Leave" }).click();
    await until("the seat to be given up", () => ann.mirror?.players.size === 1);
  },
);

browserTest("a wrong room code is explained, and leads back", "--bots 0", async ({ visit }) => {
  const ann = await visit();
  await ann.page.getByLabel("Room code").fill("NOSUCH");
  await ann.press("Join");
  await ann.page.getByRole("alert").getByText("Not found").waitFor();
  await ann.page.getByRole("link", { name: "Back" }).click();
  await ann.page.getByLabel("Your name").waitFor();
});

const folder = mkdtempSync(join(tmpdir(), "kakomi-secret-"));
const secret = join(folder, "secret");
writeFileSync(secret, "a secret for this test alone, and long enough", { mode: 0o600 });
process.on("exit", () => rmSync(folder, { recursive: true }));

browserTest(
  "a token in the hash admits a player, and leaves the address",
  `--bots 0 --auth-secret-file ${secret}`,
  async ({ visit }) => {
    const ann = await visit();
    await ann.enter("Ann");
    await ann.page.getByRole("alert").getByText("You need to be signed in").waitFor();

    const flags = ["--auth-secret-file", secret, "--subject", "user-1", "--name", "Annabel"];
    const token = execFileSync(programPath("kakomi-tool"), ["token", ...flags], {
      encoding: "utf8",
    });
    const annabel = await visit(`#/play?token=${token.trim()}`);
    assert.equal((await annabel.spawned()).profile.name, "Annabel");
    assert.equal(new URL(annabel.page.url()).hash, "#/play");
  },
);
