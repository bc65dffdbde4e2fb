// The core's own files, which are downloaded once for all viewers on a page.
import { assetUrls } from "#generated/asset-urls.js";
import { readOwnFile } from "./own-files.ts";

/** Keeps the result, but not a failure. */
function once<Result>(make: () => Promise<Result>): () => Promise<Result> {
  let made: Promise<Result> | undefined;
  return () => {
    made ??= make().catch((error) => {
      made = undefined;
      throw error;
    });
    return made;
  };
}

// Not compileStreaming, which refuses a server that gives .wasm the wrong type.
export const compileCore = once(async () =>
  WebAssembly.compile(await readOwnFile(new URL("./netloupe.wasm", import.meta.url))),
);

const assetLoaders = new Map(
  Object.entries(assetUrls).map(([format, url]) => [format, once(() => readOwnFile(url))]),
);

export function loadAssets(format: string): Promise<ArrayBuffer> {
  return assetLoaders.get(format)?.() ?? Promise.reject(new Error(`${format} is not a format.`));
}
