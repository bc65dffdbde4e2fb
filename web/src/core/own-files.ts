// Where netloupe's own files come from: the worker's script, the WebAssembly module and the tables.
// They lie beside the script, unless a host that has no server supplies them.
import { baseName } from "./files.ts";

export interface OwnFiles {
  /** The address of netloupe-worker.js, such as a blob: URL. */
  workerUrl: string;
  /** Any other file of dist/, by its name. */
  read(name: string): Promise<ArrayBuffer>;
}

let supplied: OwnFiles | undefined;
let importingScript: string | undefined;

/** Call it before the first viewer starts to load. */
export function supplyOwnFiles(files: OwnFiles): void {
  supplied = files;
}

export function workerUrl(): string {
  if (supplied) return supplied.workerUrl;
  const script = new URL("./netloupe-worker.js", import.meta.url);
  if (script.origin === location.origin) return script.href;
  // A worker from another origin must be a blob that imports the real script.
  importingScript ??= URL.createObjectURL(
    new Blob([`import ${JSON.stringify(script.href)};`], { type: "text/javascript" }),
  );
  return importingScript;
}

export async function readOwnFile(url: URL): Promise<ArrayBuffer> {
  if (supplied) return supplied.read(baseName(url.pathname));
  // Node can't fetch a file. Asking for its module this way keeps bundlers from following it.
  if (url.protocol === "file:" && globalThis.process?.getBuiltinModule) {
    return new Uint8Array(globalThis.process.getBuiltinModule("node:fs").readFileSync(url)).buffer;
  }
  const response = await fetch(url).catch(() => undefined);
  if (response?.ok) return response.arrayBuffer();
  const cause = response ? `HTTP ${response.status}` : "no connection, CORS or the page's policy";
  throw new Error(`netloupe's core could not be loaded from ${url} (${cause}).`);
}
