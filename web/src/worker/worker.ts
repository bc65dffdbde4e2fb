// The worker: one instance of the core, with a model and perhaps a second to compare it with.
import { expose } from "comlink";
import { chooseModel } from "../core/choose.ts";
import { baseName, type GivenFile } from "../core/files.ts";
import { type Core, instantiate } from "../core/module.ts";
import { type PartLoader, providePart, withParts } from "../core/parts.ts";
import { Session } from "../core/session.ts";
import type { OperatorTable, ProfileInfo } from "../core/types.ts";
import { quickSource } from "./blobs.ts";
import { callingThrough } from "./calling-through.ts";
import { fetchFile, fetchText } from "./download.ts";
import { nameOf } from "./links.ts";
import type { FileSource, Notice, OpenedModels, OpenRequest, Progress } from "./protocol.ts";
import { RangeSource } from "./ranges.ts";
import { warmUp } from "./warm-up.ts";

function notify(notice: Notice): void {
  self.postMessage(notice);
}

function report(progress: Progress): void {
  notify({ progress });
}

async function readTable(source: FileSource): Promise<OperatorTable> {
  return "url" in source
    ? { name: nameOf(source.url), json: await fetchText(source.url) }
    : { name: baseName(source.path), json: await source.blob.text() };
}

async function gather(sources: FileSource[], tryRanges: boolean): Promise<GivenFile[]> {
  const files: GivenFile[] = [];
  for (const source of sources) {
    try {
      files.push(
        "url" in source
          ? await fetchFile(source.url, tryRanges, report)
          : { path: source.path, bytes: quickSource(source.blob) },
      );
    } catch (error) {
      // The model itself warns of a companion that it misses.
      if (source === sources[0]) throw error;
    }
  }
  return files;
}

class Host {
  session: Session | undefined;
  comparedSession: Session | undefined;
  // The client calls start() first, and waits for it.
  #core!: Core;
  #loadPart!: PartLoader;

  async start(compiled: WebAssembly.Module, loadPart: PartLoader): Promise<void> {
    this.#loadPart = loadPart;
    this.#core = await instantiate(compiled);
    this.#core.onCrash = (error) => notify({ crash: error.message });
  }

  /** Loads a format's part, or one of wasm/parts.json. */
  prepare(part: string): Promise<void> {
    return providePart(this.#core, part, this.#loadPart);
  }

  /** Calls from the page go through this. Host's own async methods must use it for a session's. */
  withParts<Result>(call: () => Result): Promise<Result> {
    return withParts(this.#core, this.#loadPart, call);
  }

  warmUp(): void {
    warmUp(this.#core);
  }

  async open(request: OpenRequest): Promise<OpenedModels> {
    const operators = await Promise.all((request.operators ?? []).map(readTable));
    const session = await this.#openSession(request.files, operators);
    const profile = request.profile ? await this.#loadProfile(session, request.profile) : null;
    const compared = request.compare?.length
      ? await this.#openSession(request.compare, operators)
      : undefined;
    this.session?.close();
    this.comparedSession?.close();
    this.session = session;
    this.comparedSession = compared;
    return {
      model: session.model(),
      compared: compared?.model() ?? null,
      profile,
    };
  }

  async #loadProfile(session: Session, source: FileSource): Promise<ProfileInfo | null> {
    const [file] = await gather([source], false);
    if (!file) return null;
    report({ phase: "read", loaded: 0, total: null });
    return this.withParts(() =>
      session.loadProfile({ name: baseName(file.path), bytes: file.bytes }),
    );
  }

  async #openSession(
    sources: FileSource[],
    operators: OperatorTable[],
    tryRanges = true,
  ): Promise<Session> {
    const files = await gather(sources, tryRanges);
    const remote = files.map((file) => file.bytes).filter((bytes) => bytes instanceof RangeSource);
    const rangesWereSlow = () => remote.some((bytes) => bytes.tooSlow);

    report({ phase: "read", loaded: 0, total: null });
    try {
      const model = await chooseModel(this.#core, files);
      await this.prepare(model.format);
      const session = new Session(this.#core, model, { operators });
      for (const bytes of remote) bytes.settle();
      if (!rangesWereSlow()) return session;
      session.close();
    } catch (error) {
      if (!rangesWereSlow()) throw error;
    }
    return this.#openSession(sources, operators, false);
  }
}

export type { Host };

const host = new Host();
expose(callingThrough(host, (call) => host.withParts(call)));
