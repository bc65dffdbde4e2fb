// The widget as one script with no chunks, for a host that keeps netloupe's files in memory.
export { type OwnFiles, supplyOwnFiles } from "./core/own-files.ts";
export * from "./netloupe.ts";
