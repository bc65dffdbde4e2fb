// Reading files from the Python kernel, through a widget's messages.
import type { RelayedPiece, RelayReader } from "../core/own-files.ts";
import type { Annotations, Selected } from "../netloupe.ts";

interface Traits {
  _files: Record<string, string>;
  attributes: Record<string, string>;
  height: number;
  annotations: Annotations | null;
  selection: Selected | null;
}

type Listener = (...parameters: never[]) => unknown;

/** What we use of anywidget's model. */
export interface WidgetModel {
  get<Name extends keyof Traits>(name: Name): Traits[Name];
  set<Name extends keyof Traits>(name: Name, value: Traits[Name]): void;
  save_changes(): void;
  send(message: unknown): void;
  on(event: string, listener: Listener): void;
  off(event: string, listener: Listener): void;
}

interface Answer {
  id: string;
  size: number;
  version: string;
  isMissing?: boolean;
  error?: string;
}

type Reader = (path: string, start: number, end: number) => Promise<RelayedPiece | undefined>;

interface Shared {
  /** One for each widget on screen, by the name of its folder. */
  readers: Map<string, Reader>;
  viewer?: Promise<void>;
}

// Each widget runs its own copy of this script, but a page can define the element only once.
const key = Symbol.for("netloupe.notebook");
if (!Reflect.has(globalThis, key)) Reflect.set(globalThis, key, { readers: new Map() });
const shared: Shared = Reflect.get(globalThis, key);

const uniqueName = () => Math.random().toString(36).slice(2);

/** Lets viewers read this widget's files until the signal aborts. Returns the URL of their folder. */
export function connect(model: WidgetModel, signal: AbortSignal): string {
  const waiting = new Map<string, (answer: Partial<Answer>, content?: DataView) => void>();
  const onMessage = (answer: Answer, buffers: DataView[]) =>
    waiting.get(answer.id)?.(answer, buffers[0]);
  const read: Reader = (path, start, end) =>
    new Promise((resolve, reject) => {
      const id = uniqueName();
      waiting.set(id, ({ size = 0, version = "", error }, content) => {
        waiting.delete(id);
        if (error) return reject(new Error(error));
        const bytes =
          content && new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
        resolve(bytes && { size, version, bytes: bytes.slice() });
      });
      model.send({ id, path, start, end });
    });

  const folder = uniqueName();
  model.on("msg:custom", onMessage);
  shared.readers.set(folder, read);
  signal.addEventListener("abort", () => {
    model.off("msg:custom", onMessage);
    shared.readers.delete(folder);
    for (const answer of waiting.values()) answer({ error: closedMessage });
  });
  return `relay:/${folder}/`;
}

const closedMessage = "the widget has been closed. Run its cell again";

const relay: RelayReader = async (url, start, end) => {
  const [, folder = "", ...steps] = new URL(url).pathname.split("/");
  const read = shared.readers.get(folder);
  if (!read) throw new Error(closedMessage);
  return read(decodeURIComponent(steps.join("/")), start, end);
};

/** Any widget's kernel has netloupe's own files, and the newest is the likeliest to be running. */
async function readOwnFile(name: string): Promise<ArrayBuffer> {
  const newest = [...shared.readers.values()].at(-1);
  const piece = await newest?.(name, 0, Number.MAX_SAFE_INTEGER);
  if (!piece) throw new Error(`The kernel did not send netloupe's ${name}. Reload the page.`);
  return piece.bytes.buffer;
}

async function scriptUrl(name: string): Promise<string> {
  return URL.createObjectURL(new Blob([await readOwnFile(name)], { type: "text/javascript" }));
}

/** Defines <netloupe-viewer>. A request that a dead kernel left unanswered doesn't block the next. */
export async function loadViewer(): Promise<void> {
  if (!shared.viewer) {
    const [script, workerUrl] = await Promise.all([
      scriptUrl("inline.js"),
      scriptUrl("netloupe-worker.js"),
    ]);
    shared.viewer ??= import(/* @vite-ignore */ script).then(
      (viewer: typeof import("../inline.ts")) =>
        viewer.supplyOwnFiles({ workerUrl, read: readOwnFile, relay }),
    );
  }
  await shared.viewer;
}
