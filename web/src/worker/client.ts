// The page's end of the core, which runs in a worker of its own.
import { proxy, type Remote, wrap } from "comlink";
import { compileCore, loadAssets } from "../core/downloads.ts";
import { CrashError } from "../core/errors.ts";
import { formats } from "../core/formats.ts";
import type { Session } from "../core/session.ts";
import type { JobRequest, ModelInfo } from "../core/types.ts";
import type { Notice, OpenRequest, Progress } from "./protocol.ts";
import type { Host } from "./worker.ts";

export interface JobOptions {
  signal?: AbortSignal;
  onProgress?(fraction: number): void;
}

type RemoteSession = Remote<Session> & { renderer: Remote<Session["renderer"]> };

const rehearsals = 12;

let importingScript: string | undefined;

/** A worker from another origin must be a blob that imports the real script. */
function workerScript(): string {
  const script = new URL("./netloupe-worker.js", import.meta.url);
  if (script.origin === location.origin) return script.href;
  importingScript ??= URL.createObjectURL(
    new Blob([`import ${JSON.stringify(script.href)};`], { type: "text/javascript" }),
  );
  return importingScript;
}

/** One worker, from its start to its end. */
class Connection {
  readonly worker = new Worker(workerScript(), { type: "module", name: "netloupe" });
  readonly host = wrap<Host>(this.worker);
  readonly ready = compileCore().then((compiled) => this.host.start(compiled, proxy(loadAssets)));
  readonly #waiting = new Set<(reason: Error) => void>();
  #ended: Error | undefined;

  /** Like the work, but rejects when the worker ends, after which the work would never settle. */
  until<Result>(work: Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#ended) reject(this.#ended);
      this.#waiting.add(reject);
      work.then(resolve, reject).finally(() => this.#waiting.delete(reject));
    });
  }

  end(reason: Error): void {
    this.worker.terminate();
    this.#ended = reason;
    for (const reject of this.#waiting) reject(reason);
  }
}

export class CoreClient {
  /** Called if the core stops while a model is open. */
  onCrash: ((error: Error) => void) | undefined;
  #connection: Connection | undefined;
  /** Set while a model is being opened. */
  #opening: { onProgress?(progress: Progress): void } | undefined;
  #session: RemoteSession | undefined;

  /** Starts the worker and its core, and readies every format until a model is chosen. */
  async start(): Promise<void> {
    const connection = this.#connect();
    await this.#ready(connection);
    const { host } = connection;
    // Short steps, so that a model never waits long behind them.
    const steps = [
      ...formats.map((format) => () => host.prepare(format)),
      ...Array.from({ length: rehearsals }, () => () => host.rehearse()),
    ];
    for (const step of steps) {
      if (this.#opening || this.#session) return;
      await connection.until(step());
    }
  }

  async #ready(connection: Connection): Promise<void> {
    try {
      await connection.until(connection.ready);
    } catch (error) {
      if (connection === this.#connection) this.close();
      throw error;
    }
  }

  /**
   * Replaces the open model. A later open() or close() rejects this one with an AbortError.
   * Other errors have a message for the user, and the next open() works whatever happened.
   */
  async open(request: OpenRequest, onProgress?: (progress: Progress) => void): Promise<ModelInfo> {
    // The core can't be interrupted, so an unfinished open ends with its worker.
    if (this.#opening) this.close();
    const opening = { onProgress };
    this.#opening = opening;
    try {
      const connection = this.#connect();
      await this.#ready(connection);
      const model = await connection.until(connection.host.open(request));
      // Comlink's types don't follow a property to the object behind it, though its proxies do.
      this.#session = connection.host.session as unknown as RemoteSession;
      return model;
    } finally {
      if (this.#opening === opening) this.#opening = undefined;
    }
  }

  /** The open model. Calls that are pending when it is closed never settle. */
  get session(): RemoteSession {
    if (!this.#session) throw new Error("No model is open.");
    return this.#session;
  }

  /** Runs a job in turns, and gathers its bytes. */
  async run(request: JobRequest, { signal, onProgress }: JobOptions = {}): Promise<Blob> {
    const session = this.session;
    const connection = this.#connect();
    const job = await connection.until(session.startJob(request));
    const pieces: Blob[] = [];
    while (true) {
      if (session !== this.#session || this.#opening) throw abortError();
      if (signal?.aborted) {
        void session.cancelJob(job);
        throw signal.reason;
      }
      const step = await connection.until(session.stepJob(job));
      if (step.bytes.length > 0) pieces.push(new Blob([step.bytes]));
      onProgress?.(step.progress);
      if (step.done) return new Blob(pieces);
    }
  }

  /** Ends the worker, which frees its memory. open() starts another. */
  close(): void {
    this.#end(abortError());
  }

  #connect(): Connection {
    if (this.#connection) return this.#connection;
    const connection = new Connection();
    connection.worker.addEventListener("message", ({ data }: MessageEvent<Notice>) => {
      if (connection !== this.#connection) return;
      if (data.progress) this.#opening?.onProgress?.(data.progress);
      if (data.crash) this.#crash(new CrashError(data.crash));
    });
    connection.worker.addEventListener("error", (event) => {
      const cause = event.message ?? "its script is missing, or the page's policy forbids it";
      if (connection === this.#connection) {
        this.#crash(new CrashError(`netloupe's worker could not run (${cause})`));
      }
    });
    this.#connection = connection;
    return connection;
  }

  #crash(error: Error): void {
    const wasOpen = this.#session && !this.#opening;
    this.#end(error);
    if (wasOpen) this.onCrash?.(error);
  }

  #end(reason: Error): void {
    this.#connection?.end(reason);
    this.#connection = undefined;
    this.#opening = undefined;
    this.#session = undefined;
  }
}

function abortError(): Error {
  return new DOMException("The model was closed.", "AbortError");
}
