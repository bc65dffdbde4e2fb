// The page's end of the core, which runs in a worker of its own.
import { proxy, type Remote, wrap } from "comlink";
import { compileCore, compilePart } from "../core/downloads.ts";
import { CrashError } from "../core/errors.ts";
import { formats, likelyFormat } from "../core/formats.ts";
import { relayReader, type WorkerScript } from "../core/own-files.ts";
import type { Session } from "../core/session.ts";
import type { JobRequest } from "../core/types.ts";
import { abortable, abortableRemote } from "../tasks/abort.ts";
import { WorkerEndpoint } from "./endpoint.ts";
import type { HeadStart } from "./head-start.ts";
import type { FileSource, Notice, OpenedModels, OpenRequest, Progress } from "./protocol.ts";
import type { Host } from "./worker.ts";

export interface JobOptions {
  signal?: AbortSignal;
  onProgress?(fraction: number): void;
}

/** Comlink's types don't follow a property to the object behind it, though its proxies do. */
export type RemoteSession = Remote<Omit<Session, "renderer" | "document">> & {
  renderer: Remote<Session["renderer"]>;
  document: Remote<Session["document"]>;
};

/**
 * One worker, from its start to its end. Each model gets a worker of its own: the core can't be
 * interrupted, so this is how an opening is cancelled while the last model stays open.
 */
export class CoreClient {
  readonly #lifetime = new AbortController();
  /** Aborts when the worker ends. Every call then rejects with its reason. */
  readonly signal = this.#lifetime.signal;
  readonly #worker: WorkerEndpoint;
  /** All that the worker offers. */
  readonly host: Remote<Host>;
  readonly session: RemoteSession;
  readonly comparedSession: RemoteSession;
  /** The worker has been sent the core, and will have started it before it does anything else. */
  readonly #started: Promise<void>;
  #onProgress: ((progress: Progress) => void) | undefined;

  /** `script` is for another worker than the usual one. */
  constructor(script?: WorkerScript) {
    const { signal } = this;
    this.#worker = new WorkerEndpoint(script);
    this.host = abortableRemote(wrap<Host>(this.#worker), signal);
    this.session = this.host.session as unknown as RemoteSession;
    this.comparedSession = this.host.comparedSession as unknown as RemoteSession;
    const onNotice = ({ data }: MessageEvent<Notice>) => {
      if (data.progress) this.#onProgress?.(data.progress);
      if (data.crash) this.close(new CrashError(data.crash));
    };
    const onError = (event: ErrorEvent) => {
      const cause = event.message ?? "its script is missing, or the page's policy forbids it";
      this.close(new CrashError(`netloupe's worker could not run (${cause})`));
    };
    this.#worker.addEventListener("message", onNotice as EventListener);
    this.#worker.addEventListener("error", onError as EventListener);
    const relay = relayReader();
    this.#started = abortable(compileCore(), signal).then((compiled) => {
      const starting = this.host.start(compiled, proxy(compilePart), relay && proxy(relay));
      starting.catch((error) => this.close(error));
    });
    this.#started.catch((error) => this.close(error));
  }

  /** Readies every format and warms the core up, until a model is opened. */
  async warmUp(): Promise<void> {
    await this.#started;
    // A model that was about to be opened has been by the time of this answer.
    await this.host.prepare("core");
    // Short steps, so that a model never waits long behind them.
    const steps = [
      () => this.host.prepare("onnx"),
      ...formats.flatMap((format) => [() => this.host.warmUp(), () => this.host.prepare(format)]),
      () => this.host.warmUp(),
    ];
    for (const step of steps) {
      if (this.#onProgress) return;
      await step();
    }
  }

  /** If it fails, what the worker had open before stays open. */
  async open(
    request: OpenRequest,
    onProgress: (progress: Progress) => void,
  ): Promise<OpenedModels> {
    this.#onProgress = onProgress;
    const format = request.files[0] && this.#expect(request.files[0]);
    await this.#started;
    // If the guess is wrong or fails, opening finds that out for itself.
    if (format) this.host.prepare(format).catch(() => {});
    return this.host.open(request);
  }

  /** Starts the downloads of a model and of its likely reader, whose format it returns. */
  #expect(source: FileSource): string | undefined {
    if ("url" in source) this.#worker.postMessage({ expected: source.url } satisfies HeadStart);
    const format = likelyFormat("url" in source ? new URL(source.url).pathname : source.path);
    if (format) compilePart(format).catch(() => {});
    return format;
  }

  /** Runs a job in steps, and gathers its bytes. */
  async run(
    request: JobRequest,
    { signal, onProgress }: JobOptions = {},
    session = this.session,
  ): Promise<Blob> {
    const job = await session.startJob(request);
    const pieces: Blob[] = [];
    while (!signal?.aborted) {
      const step = await session.stepJob(job).catch((error: Error) => {
        if (error.name !== "MissingBytes") throw error;
      });
      if (!step) {
        // The bytes have come since: see remote/relay.ts.
        await session.cancelJob(job);
        return this.run(request, { signal, onProgress }, session);
      }
      if (step.bytes.length > 0) pieces.push(new Blob([step.bytes]));
      onProgress?.(step.progress);
      if (step.done) return new Blob(pieces);
    }
    await session.cancelJob(job);
    throw signal.reason;
  }

  /** Ends the worker, which frees its memory. */
  close(reason: Error): void {
    this.#worker.terminate();
    this.#lifetime.abort(reason);
  }
}
