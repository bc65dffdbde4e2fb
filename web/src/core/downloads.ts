// The core and its parts, from beside the script.
import { partUrls } from "#generated/part-urls.js";
import { compileOnce } from "./compiled.ts";

export function compileCore(): Promise<WebAssembly.Module> {
  return compileOnce(new URL("./netloupe.wasm", import.meta.url), { isGzipped: false });
}

export async function compilePart(part: string): Promise<WebAssembly.Module> {
  const url = partUrls[part];
  if (!url) throw new Error(`netloupe has no part called ${part}.`);
  return compileOnce(url, { isGzipped: true });
}
