import { ErrorCode, type Client } from "kakomi-client";
import { h } from "../dom.js";
import { listenForPanAndZoom } from "../game/pan_zoom.js";
import { Stage } from "../game/stage.js";
import { refusalPanel } from "../hud/refusal.js";
import { replayBar } from "../hud/replay_bar.js";
import { spectatorTools } from "../hud/spectator_tools.js";
import { hashOf } from "../route.js";
import { connect } from "../server.js";
import { accessToken } from "../storage.js";
import type { Screen } from "./screen.js";

type Target = { case: "matchId" | "code"; value: string };

function spectatorStage(client: Client, back: string, signal: AbortSignal): Stage {
  const stage = new Stage(client, back, signal);
  stage.element.classList.add("watching");
  stage.dock.append(spectatorTools(stage, client, signal));
  listenForPanAndZoom(stage.canvas, stage.camera, client, signal);
  return stage;
}

export function spectateScreen(target: Target): Screen {
  return ({ signal }) => {
    const client = connect(signal);
    const stage = spectatorStage(client, "#/watch", signal);
    const byId = target.case === "matchId";
    client.on("snapshot", ({ matchId }) => {
      // The room has gone on to its next match, and a reload should find that one.
      if (byId) history.replaceState(null, "", hashOf(["watch", matchId]));
    });
    client.on("refused", (refusal) => {
      const href = hashOf(["replay", client.mirror?.matchId ?? target.value]);
      const over = byId && refusal.code === ErrorCode.NOT_FOUND;
      const replay = h("a", { class: "button primary", href }, "Look for its replay");
      stage.present(refusalPanel(refusal, over && replay, "#/watch"));
    });
    client.spectate({ target, accessToken: accessToken.get() });
    return stage.element;
  };
}

export function replayScreen(matchId: string, code: string): Screen {
  return ({ signal }) => {
    const client = connect(signal);
    const stage = spectatorStage(client, "#/replay", signal);
    stage.dock.append(replayBar(client, signal));
    client.on("refused", (refusal) => stage.present(refusalPanel(refusal, false, "#/replay")));
    client.watchReplay({ matchId, code, accessToken: accessToken.get() });
    return stage.element;
  };
}
