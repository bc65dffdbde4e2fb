// The core and its parts, which are downloaded and compiled once for all viewers on a page.
import { partUrls } from "#generated/part-urls.js";
import { compileOwnFile } from "./own-files.ts";

const compiled = new Map<string, Promise<WebAssembly.Module>>();

/** Keeps the result, but not a failure. */
function compileOnce(url: URL, { isGzipped }: { isGzipped: boolean }): Promise<WebAssembly.Module> {
  let module = compiled.get(url.href);
  if (!module) {
    module = compileOwnFile(url, isGzipped);
    compiled.set(url.href, module);
    module.catch(() => compiled.delete(url.href));
  }
  return module;
}

export function compileCore(): Promise<WebAssembly.Module> {
  return compileOnce(new URL("./netloupe.wasm", import.meta.url), { isGzipped: false });
}

export async function compilePart(part: string): Promise<WebAssembly.Module> {
  const url = partUrls[part];
  if (!url) throw new Error(`netloupe has no part called ${part}.`);
  return compileOnce(url, { isGzipped: true });
}
