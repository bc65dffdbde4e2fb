// The core's own files, which are downloaded once for all viewers on a page.
import { assetUrls } from "#generated/asset-urls.js";

async function download(url: URL): Promise<ArrayBuffer> {
  // Node can't fetch a file. Asking for its module this way keeps bundlers from following it.
  if (url.protocol === "file:" && globalThis.process?.getBuiltinModule) {
    return new Uint8Array(globalThis.process.getBuiltinModule("node:fs").readFileSync(url)).buffer;
  }
  const response = await fetch(url).catch(() => undefined);
  if (response?.ok) return response.arrayBuffer();
  const cause = response ? `HTTP ${response.status}` : "no connection, CORS or the page's policy";
  throw new Error(`netloupe's core could not be loaded from ${url} (${cause}).`);
}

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
  WebAssembly.compile(await download(new URL("./netloupe.wasm", import.meta.url))),
);

const assetLoaders = new Map(
  Object.entries(assetUrls).map(([format, url]) => [format, once(() => download(url))]),
);

export function loadAssets(format: string): Promise<ArrayBuffer> {
  return assetLoaders.get(format)?.() ?? Promise.reject(new Error(`${format} is not a format.`));
}
