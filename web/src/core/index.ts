// "netloupe/core": the readers with no DOM, for Node, workers and browsers.
import { type ByteSource, memorySource } from "./files.ts";
import { openFiles } from "./load.ts";
import type { OpenOptions, Session } from "./session.ts";

export { svgPieces } from "../picture/export.ts";
export type { ExportRequest, ViewOptions } from "../picture/types.ts";
export { CrashError, ModelError } from "./errors.ts";
export type * from "./types.ts";
export type { ByteSource, OpenOptions, Session };

export interface NamedBytes {
  name: string;
  /** A ByteSource lets weights stay where they are. */
  bytes: Uint8Array | ByteSource;
}

/**
 * Opens a model, given with its companions in any order. Of several models in an archive, it opens
 * the one whose path is `entry`, or else the first. Close the session when you are done.
 */
export async function openModel(
  files: NamedBytes | NamedBytes[],
  options?: OpenOptions & { entry?: string },
): Promise<Session> {
  const given = [files].flat().map(({ name, bytes }) => ({
    path: name,
    bytes: ArrayBuffer.isView(bytes) ? memorySource(bytes) : bytes,
  }));
  return (await openFiles(given, options)).session;
}
