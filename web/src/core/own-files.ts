// Where netloupe's own files come from: the worker's script, the WebAssembly core and its parts.
// They lie beside the script, unless a host that has no server supplies them.
import { baseName } from "./files.ts";

export interface RelayedPiece {
  bytes: Uint8Array<ArrayBuffer>;
  /** Of the whole file. The version changes when the file does. */
  size: number;
  version: string;
}

/** Reads up to `end`, or to the file's end. Gives nothing if there is no such file. */
export type RelayReader = (
  url: string,
  start: number,
  end: number,
) => Promise<RelayedPiece | undefined>;

export interface OwnFiles {
  /** The address of netloupe-worker.js, such as a blob: URL. */
  workerUrl: string;
  /** "module" unless it is given. */
  workerType?: WorkerType;
  /** Any other file of dist/, by its name. */
  read(name: string): Promise<ArrayBuffer>;
  /** Reads the models that have "relay:" addresses. */
  relay?: RelayReader;
}

export interface WorkerScript {
  url: string;
  type: WorkerType;
}

let supplied: OwnFiles | undefined;
let importingScript: string | undefined;

/** Call it before the first viewer starts to load. */
export function supplyOwnFiles(files: OwnFiles): void {
  supplied = files;
}

export function relayReader(): RelayReader | undefined {
  return supplied?.relay;
}

export function workerScript(): WorkerScript {
  return { url: supplied?.workerUrl ?? servedWorkerUrl(), type: supplied?.workerType ?? "module" };
}

function servedWorkerUrl(): string {
  const script = new URL("./netloupe-worker.js", import.meta.url);
  if (script.origin === location.origin) return script.href;
  // A worker from another origin must be a blob that imports the real script.
  importingScript ??= URL.createObjectURL(
    new Blob([`import ${JSON.stringify(script.href)};`], { type: "text/javascript" }),
  );
  return importingScript;
}

async function download(url: URL): Promise<Response> {
  if (supplied) return new Response(await supplied.read(baseName(url.pathname)));
  const response = await fetch(url).catch(() => undefined);
  if (response?.ok) return response;
  const cause = response ? `HTTP ${response.status}` : "no connection, CORS or the page's policy";
  throw new Error(`netloupe's core could not be loaded from ${url} (${cause}).`);
}

export async function readOwnFile(url: URL): Promise<Blob> {
  return (await download(url)).blob();
}

export async function compileOwnFile(url: URL, isGzipped: boolean): Promise<WebAssembly.Module> {
  // Node can't fetch a file. Asking for its modules this way keeps bundlers from following them.
  if (!supplied && url.protocol === "file:" && typeof process !== "undefined") {
    const bytes = process.getBuiltinModule("node:fs").readFileSync(url);
    const code = isGzipped ? process.getBuiltinModule("node:zlib").gunzipSync(bytes) : bytes;
    return new WebAssembly.Module(code);
  }
  const response = await download(url);
  const { body } = response;
  // Only from the server's own response does a browser keep the compiled code for the next visit.
  if (!isGzipped && response.headers.get("Content-Type") === "application/wasm")
    return WebAssembly.compileStreaming(response);
  const code = isGzipped ? body?.pipeThrough(new DecompressionStream("gzip")) : body;
  // A response of our own, because compileStreaming refuses a server that gives the wrong type.
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(code, { headers }));
}
