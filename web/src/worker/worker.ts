// The worker: one instance of the core, with a model and perhaps a second to compare it with.
import { expose } from "comlink";
import { readBytes } from "../core/files.ts";
import { type Core, instantiate } from "../core/module.ts";
import type { RelayReader } from "../core/own-files.ts";
import { type PartLoader, providePart, withParts } from "../core/parts.ts";
import { Session } from "../core/session.ts";
import type { OperatorTable, ProfileInfo } from "../core/types.ts";
import { callingThrough } from "./calling-through.ts";
import type { HeadStart } from "./head-start.ts";
import { rawUrl } from "./links.ts";
import { Opening, wholeFile } from "./opening.ts";
import type { FileSource, Notice, OpenedModels, OpenRequest, Progress } from "./protocol.ts";
import { expectModel } from "./remote/download.ts";
import { Relay } from "./remote/relay.ts";
import { warmUp, warmUpUntil } from "./warm-up.ts";

function notify(notice: Notice): void {
  self.postMessage(notice);
}

function report(progress: Progress): void {
  notify({ progress });
}

export class Host {
  session: Session | undefined;
  comparedSession: Session | undefined;
  // The client calls start() first. Only open() and prepare() may come before it has ended.
  protected core!: Core;
  #loadPart!: PartLoader;
  #relay: Relay | undefined;
  #instantiating: Promise<void> | undefined;

  async start(compiled: WebAssembly.Module, loadPart: PartLoader, relay?: RelayReader) {
    this.#relay = relay && new Relay(relay);
    this.#loadPart = loadPart;
    await this.#instantiate(compiled);
  }

  /** It may come before start(), or after. */
  async startAhead({ core, format, reader }: NonNullable<HeadStart["code"]>): Promise<void> {
    this.#instantiate(core).catch(() => {});
    await this.prepare(format, async () => reader);
  }

  #instantiate(compiled: WebAssembly.Module): Promise<void> {
    this.#instantiating ??= instantiate(compiled).then((core) => {
      this.core = Object.assign(core, {
        onCrash: (error: Error) => notify({ crash: error.message }),
      });
    });
    return this.#instantiating;
  }

  /** Loads a format's part, or one of wasm/parts.json. */
  async prepare(part: string, load?: PartLoader): Promise<void> {
    await this.#instantiating;
    await providePart(this.core, part, load ?? this.#loadPart);
  }

  /** Calls from the page go through this. Host's own async methods must use it for a session's. */
  withParts<Result>(call: () => Result, method = ""): Promise<Result> {
    const loadingParts = (attempt: () => Result) => withParts(this.core, this.#loadPart, attempt);
    return this.#relay ? this.#relay.withBytes(method, call, loadingParts) : loadingParts(call);
  }

  warmUp(): Promise<void> {
    return warmUp(this.core, 1500);
  }

  async open(request: OpenRequest): Promise<OpenedModels> {
    await this.#instantiating;
    if (this.#relay) this.#relay.fetchesWholeFiles = Boolean(request.compare?.length);
    const { compare, profile: trace, target, operators: tables } = request;
    // These will need it, so it travels beside the model.
    if (compare?.length || trace || target || tables?.length)
      this.prepare("extras").catch(() => {});
    const operators = await Promise.all(
      (request.operators ?? []).map((table) => this.#readTable(table)),
    );
    const { session, choices } = await this.openSession(request.files, operators);
    const profile = request.profile ? await this.#loadProfile(session, request.profile) : null;
    if (request.target) {
      const { name, json: text } = await this.#readTable(request.target);
      await this.withParts(() => session.document.setTarget(name, text));
    }
    const compared = request.compare?.length
      ? (await this.openSession(request.compare, operators)).session
      : undefined;
    if (compared) session.compareWith(compared);
    this.session?.close();
    this.comparedSession?.close();
    this.session = session;
    this.comparedSession = compared;
    return {
      model: session.model(),
      compared: compared?.model() ?? null,
      profile,
      choices,
    };
  }

  protected wholeFile(source: FileSource, onProgress: typeof report = () => {}) {
    return wholeFile(source, { report: onProgress, relay: this.#relay });
  }

  async #readTable(source: FileSource): Promise<OperatorTable> {
    const { name, bytes } = await this.wholeFile(source);
    return { name, json: new TextDecoder().decode(readBytes(bytes)) };
  }

  async #loadProfile(session: Session, source: FileSource): Promise<ProfileInfo | null> {
    const file = await this.wholeFile(source, report);
    report({ phase: "read", loaded: 0, total: null });
    return this.withParts(() => session.loadProfile(file));
  }

  protected openSession(sources: FileSource[], operators: OperatorTable[]) {
    const waiting = new AbortController();
    warmUpUntil(this.core, waiting.signal).catch(() => {});
    return new Opening(this.core, { report, relay: this.#relay })
      .open(sources, async (model) => {
        waiting.abort();
        await this.prepare(model.format);
        return withParts(
          this.core,
          this.#loadPart,
          () => new Session(this.core, model, { operators }),
        );
      })
      .finally(() => waiting.abort());
  }
}

export function exposeHost(host: Host): void {
  self.addEventListener("message", ({ data }: MessageEvent<HeadStart>) => {
    if (data.expected) expectModel(rawUrl(data.expected));
    if (data.code) host.startAhead(data.code).catch(() => {});
  });
  expose(callingThrough(host, (call, method) => host.withParts(call, method)));
}
