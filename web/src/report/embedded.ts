// The files in a report's page: each is gzipped, and written as pieces of base 64.

export type EmbeddedFiles = Record<string, string[]>;

/**
 * The global under which the page gives its worker the parts of the code. From file://, Chromium
 * loses a compiled module that is sent through a channel, so the worker compiles them itself.
 */
export const WORKER_FILES = "netloupeFiles";

export async function decodeEmbedded(pieces: string[] = []): Promise<Blob> {
  const blobs = pieces.map(async (text) => (await fetch(`data:;base64,${text}`)).blob());
  const packed = new Blob(await Promise.all(blobs));
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
}
