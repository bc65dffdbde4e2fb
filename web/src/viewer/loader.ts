// Brings models to the screen, and keeps the page's calls in order with them. The latest request
// wins, and a model stays until the next one is laid out.
import { messageOf } from "../core/errors.ts";
import type { ModelInfo } from "../core/types.ts";
import { painted } from "../picture/dom.ts";
import { abortable, abortError, isAbort } from "../tasks/abort.ts";
import { TaskQueue } from "../tasks/task-queue.ts";
import { CoreClient } from "../worker/client.ts";
import type { Progress } from "../worker/protocol.ts";
import type { ViewerEventDetails } from "./api.ts";
import { findMissing, wantedFiles } from "./missing-files.ts";
import { type Source, toOpenRequest, withAdded } from "./sources.ts";
import {
  currentTarget,
  INITIAL_MODEL_STATE,
  type ModelState,
  type Opening,
  type OpeningRequest,
  type OpenModel,
  pendingOpening,
  type Store,
} from "./state.ts";

/** A model that the core has read, and that is yet to be drawn. */
export type ReadModel = Omit<OpenModel, "canvas">;

export interface FirstView {
  model: OpenModel;
  state: ModelState;
  /** What the request asked for and the model lacks, or "". */
  problem: string;
}

export interface LoaderOwner {
  readonly store: Store;
  /** Draws the model out of sight. */
  prepare(model: ReadModel, request: OpeningRequest): Promise<FirstView>;
  /** Puts it in the place of the model on screen. */
  present(view: FirstView, request: OpeningRequest): void;
  emit<Type extends keyof ViewerEventDetails>(type: Type, detail: ViewerEventDetails[Type]): void;
}

/** Progress that showed sooner would often only flash by. cover.css has this time too. */
const SLOW_MILLISECONDS = 400;

const closed = () => abortError("The model was closed.");

export class Loader {
  readonly #owner: LoaderOwner;
  readonly #store: Store;
  readonly #queue = new TaskQueue();
  #isActive = false;
  #onActive: (() => void) | undefined;
  /** A worker that has started ahead of its model. */
  #standby: CoreClient | undefined;
  /** Files that were refused by themselves. They may be the weights of the next model. */
  #refused: Source[] = [];

  constructor(owner: LoaderOwner) {
    this.#owner = owner;
    this.#store = owner.store;
  }

  /** Resolves once the model is painted. It waits for activate(), if the loader isn't active. */
  open(request: OpeningRequest): Promise<ModelInfo> {
    this.#store.state.opening?.lifetime.abort(closed());
    const lifetime = new AbortController();
    this.#store.update({ opening: { request, lifetime, phase: "waiting" } });
    // Reading starts at once, but the model is shown only after the page's earlier calls.
    const reading = this.#read(request, lifetime);
    reading.catch(() => {});
    const opened = this.#queue.add(async () => {
      try {
        return await this.#show(await reading, request);
      } catch (error) {
        this.#fail(request, lifetime, error);
        throw error;
      }
    });
    // A failure is also shown and sent as an event, so nobody has to await it.
    opened.catch(() => {});
    return opened;
  }

  /**
   * Runs the task after all that was asked for before. Rejects with an AbortError if the model
   * that it was meant for is closed first, or doesn't open.
   */
  inOrder<Result>(task: () => Promise<Result>): Promise<Result> {
    const signal = currentTarget(this.#store.state)?.lifetime.signal;
    return this.#queue.add(async () => {
      if (!signal || signal.aborted) throw closed();
      return abortable(task(), signal);
    });
  }

  retry(): void {
    const { opening } = this.#store.state;
    if (opening) this.open(opening.request);
  }

  /** Ends the opening, or dismisses its failure. */
  cancel(): void {
    const { model, opening } = this.#store.state;
    opening?.lifetime.abort(closed());
    this.#store.update({ opening: opening && !model ? { ...opening, phase: "cancelled" } : null });
  }

  close(): void {
    const { model, opening } = this.#store.state;
    opening?.lifetime.abort(closed());
    model?.lifetime.abort(closed());
    this.#refused = [];
    this.#store.update({ ...INITIAL_MODEL_STATE, model: null, opening: null });
  }

  activate(): void {
    this.#isActive = true;
    this.#onActive?.();
  }

  /** Frees the workers. The model opens again on activate(). */
  deactivate(): void {
    const { state } = this.#store;
    const sources = currentTarget(state)?.sources;
    const attributes = pendingOpening(state)?.request.attributes ?? {};
    this.#isActive = false;
    this.#standby?.close(closed());
    this.close();
    if (sources) this.open({ sources, attributes });
  }

  /** Starts a worker for a model that is likely to come. If that fails, opening it says why. */
  standBy(): void {
    if (pendingOpening(this.#store.state) || this.#standby?.signal.aborted === false) return;
    this.#standby = new CoreClient();
    this.#standby.warmUp().catch(() => {});
  }

  #takeWorker(lifetime: AbortController): CoreClient {
    const core = this.#standby?.signal.aborted === false ? this.#standby : new CoreClient();
    this.#standby = undefined;
    lifetime.signal.addEventListener("abort", () => core.close(closed()));
    return core;
  }

  #updateOpening(lifetime: AbortController, changes: Partial<Opening>): void {
    const opening = pendingOpening(this.#store.state);
    if (opening?.lifetime === lifetime) this.#store.update({ opening: { ...opening, ...changes } });
  }

  async #read({ sources }: OpeningRequest, lifetime: AbortController): Promise<ReadModel> {
    if (!this.#isActive) {
      const active = new Promise<void>((resolve) => {
        this.#onActive = resolve;
      });
      await abortable(active, lifetime.signal);
      lifetime.signal.throwIfAborted();
    }
    const request = toOpenRequest(sources);
    const core = this.#takeWorker(lifetime);
    this.#updateOpening(lifetime, { phase: "reading" });
    setTimeout(() => this.#updateOpening(lifetime, { isSlow: true }), SLOW_MILLISECONDS);
    const onProgress = (progress: Progress) => {
      if (this.#store.state.opening?.lifetime !== lifetime) return;
      this.#updateOpening(lifetime, { progress });
      this.#owner.emit("progress", progress);
    };
    let opened = await core.open(request, onProgress);

    const given = [...(sources.src ?? []), ...(sources.companions ?? [])];
    const found = findMissing(wantedFiles(opened.model), [...this.#refused, ...given]);
    const companions = found.filter((file) => !given.includes(file));
    if (companions.length > 0) {
      const completed = withAdded(sources, { companions });
      // They were only a guess, so the model does without them if they spoil it.
      const reopened = await core.open(toOpenRequest(completed), onProgress).catch(() => {});
      if (reopened) [opened, sources] = [reopened, completed];
    }
    const { model: info, ...others } = opened;
    return { ...others, sources, info, core, lifetime };
  }

  async #show(read: ReadModel, request: OpeningRequest): Promise<ModelInfo> {
    const { core, lifetime, sources, info } = read;
    this.#updateOpening(lifetime, { phase: "layout" });
    const view = await this.#owner.prepare(read, request);
    core.signal.throwIfAborted();
    const crashed = () => this.#fail({ sources, attributes: {} }, lifetime, core.signal.reason);
    core.signal.addEventListener("abort", crashed);
    this.#refused = [];
    const last = this.#store.state.model;
    this.#owner.present(view, request);
    if (last !== this.#store.state.model) last?.lifetime.abort(closed());
    await abortable(painted(), lifetime.signal);
    this.#owner.emit("load", { model: info });
    return info;
  }

  #fail(request: OpeningRequest, lifetime: AbortController, error: unknown): void {
    if (lifetime.signal.aborted || isAbort(error)) return;
    lifetime.abort(closed());
    const { state } = this.#store;
    const message = messageOf(error);
    const failure: Opening = { request, lifetime, phase: "failed", message };
    if (state.model?.lifetime === lifetime) {
      const opening = pendingOpening(state) ?? failure;
      this.#store.update({ ...INITIAL_MODEL_STATE, model: null, opening });
    } else {
      const { src = [], companions = [] } = request.attributes ? request.sources : {};
      this.#refused.push(...[...src, ...companions].filter((file) => "blob" in file));
      this.#store.update({ opening: failure });
    }
    this.#owner.emit("error", { message });
  }
}
