import { ErrorCode, Phase, type Client, type Error as Refusal } from "kakomi-client";
import { button, h } from "../dom.js";
import { listenForDirections } from "../game/input.js";
import { Stage } from "../game/stage.js";
import { refusalPanel } from "../hud/refusal.js";
import { WaitingRoom } from "../hud/waiting_room.js";
import { suggestName } from "../names.js";
import { hashOf } from "../route.js";
import { connect } from "../server.js";
import { accessToken, heldSeat, playerColour, playerName } from "../storage.js";
import type { Screen } from "./screen.js";

type Room = NonNullable<Parameters<Client["join"]>[0]["room"]>;
export type RoomOptions = Extract<Room, { case: "create" }>["value"];

export function playScreen(firstRoom: Room): Screen {
  return ({ signal, show }) => {
    const client = connect(signal);
    const stage = new Stage(client, "#/", signal);
    const waitingRoom = new WaitingRoom(client);
    let room = firstRoom;
    const join = () =>
      client.join({
        name: playerName.get() || suggestName(),
        colour: Number(playerColour.get()),
        accessToken: accessToken.get(),
        room,
      });

    client.on("joined", ({ code, resumeToken }) => {
      if (code !== "") {
        room = { case: "code", value: code };
        history.replaceState(null, "", hashOf(["room", code]));
      }
      heldSeat.save(resumeToken);
    });
    const showWaitingRoom = () => {
      const waiting = client.mirror?.status.phase === Phase.WAITING;
      if (waiting) stage.present(waitingRoom.update());
      else waitingRoom.element.remove();
    };
    client.on("snapshot", showWaitingRoom);
    client.on("tick", showWaitingRoom);
    client.on("refused", (refusal) => {
      heldSeat.forget();
      const quick = room.case === undefined;
      const { code } = refusal;
      const lostSeat = code === ErrorCode.SEAT_GONE || (quick && code === ErrorCode.ROOM_CLOSED);
      if (lostSeat && client.state !== "closed") return join();
      const again = () => show(playScreen(room));
      if (lostSeat) return again();
      client.close();
      stage.present(refusalPanel(refusal, nextStep(refusal, room, again), "#/"));
    });

    listenForDirections(stage.canvas, signal, (direction) => stage.steering.steer(direction));
    const token = heldSeat.load();
    if (token) client.resume(token);
    else join();
    return stage.element;
  };
}

function nextStep({ code }: Refusal, room: Room, again: () => void): HTMLElement | undefined {
  const primary = { class: "button primary" };
  switch (code) {
    case ErrorCode.ROOM_FULL: {
      const href = hashOf(["watch"], room.case === "code" ? { code: room.value } : {});
      return h("a", { ...primary, href }, "Watch instead");
    }
    case ErrorCode.BAD_SETTINGS:
      return button(primary, () => dispatchEvent(new Event("hashchange")), "Change the settings");
    case ErrorCode.NOT_FOUND:
    case ErrorCode.ROOM_CLOSED:
    case ErrorCode.BAD_NAME:
    case ErrorCode.UNAUTHORIZED:
      return undefined;
    default:
      return button(primary, again, "Play again");
  }
}
