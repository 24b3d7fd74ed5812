export * from "./gen/kakomi/v1/state_pb.js";
export * from "./gen/kakomi/v1/wire_pb.js";
