// The compiled module, which all viewers on a page share.

let compiled: Promise<WebAssembly.Module> | undefined;

async function download(url: URL): Promise<BufferSource> {
  // Node can't fetch a file. Asking for its module this way keeps bundlers from following it.
  if (url.protocol === "file:" && globalThis.process?.getBuiltinModule) {
    return globalThis.process.getBuiltinModule("node:fs").readFileSync(url);
  }
  const response = await fetch(url).catch(() => undefined);
  if (response?.ok) return response.arrayBuffer();
  const cause = response ? `HTTP ${response.status}` : "no connection, CORS or the page's policy";
  throw new Error(`netloupe's core could not be loaded from ${url} (${cause}).`);
}

export function compileCore(): Promise<WebAssembly.Module> {
  // Not compileStreaming, which refuses a server that gives .wasm the wrong type.
  compiled ??= download(new URL("./netloupe.wasm", import.meta.url))
    .then((bytes) => WebAssembly.compile(bytes))
    .catch((error) => {
      compiled = undefined;
      throw error;
    });
  return compiled;
}
