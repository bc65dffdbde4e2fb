// Each of netloupe's WebAssembly files is downloaded and compiled once for all viewers on a page.
import { compileOwnFile } from "./own-files.ts";

/** The page's head start is a script of its own, so the two share a global. */
const SHARED = Symbol.for("netloupe.compiled");

const compiled: Map<string, Promise<WebAssembly.Module>> = Reflect.get(globalThis, SHARED) ??
new Map();

export function shareCompiled(): void {
  Reflect.set(globalThis, SHARED, compiled);
}

/** Keeps the result, but not a failure. */
export function compileOnce(
  url: URL,
  { isGzipped }: { isGzipped: boolean },
): Promise<WebAssembly.Module> {
  let module = compiled.get(url.href);
  if (!module) {
    module = compileOwnFile(url, isGzipped);
    compiled.set(url.href, module);
    module.catch(() => compiled.delete(url.href));
  }
  return module;
}
