// Opens models one after another. The latest request always wins.
import type { ModelInfo } from "../core/types.ts";
import type { CoreClient } from "../worker/client.ts";
import type { FileSource, Progress } from "../worker/protocol.ts";
import { messageOf } from "./latest.ts";

export interface Sources {
  files: FileSource[];
  operators: FileSource[];
  /** The sizes that the user gave, kept so that they survive opening the model again. */
  inputs: Map<string, number[]>;
}

export type Status =
  | { kind: "empty" | "waiting" | "cancelled" | "ready" }
  | { kind: "opening"; progress?: Progress }
  | { kind: "failed"; message: string };

export interface LoaderOwner {
  /** Tables that apply to every model. */
  sharedOperators(): FileSource[];
  /** Resolves once the model is painted. */
  paint(model: ModelInfo, sources: Sources): Promise<void>;
  statusChanged(status: Status): void;
  redraw(): void;
}

const SLOW_MILLISECONDS = 250;

const aborted = () => new DOMException("The model was closed before it opened.", "AbortError");

export class Loader {
  sources: Sources | undefined;
  status: Status = { kind: "empty" };
  /** The opening has taken long enough for its progress to be worth drawing. */
  isSlow = false;
  #active = false;
  /** Counts attempts, so that one can tell when it has been overtaken. */
  #attempt = 0;
  #caller: { resolve(model: ModelInfo): void; reject(error: unknown): void } | undefined;

  constructor(
    readonly core: CoreClient,
    readonly owner: LoaderOwner,
  ) {
    core.onCrash = (error) => this.fail(error);
  }

  /** It waits for activate(), if the loader isn't active. */
  open(sources: Sources): Promise<ModelInfo> {
    this.#caller?.reject(aborted());
    this.sources = sources;
    const opened = new Promise<ModelInfo>((resolve, reject) => {
      this.#caller = { resolve, reject };
    });
    // A failure is also shown and sent as an event, so nobody has to await it.
    opened.catch(() => {});
    if (this.#active) void this.#load(sources);
    else this.#enter({ kind: "waiting" });
    return opened;
  }

  reopen(): void {
    if (this.sources) this.open(this.sources);
  }

  activate(): void {
    this.#active = true;
    if (this.sources && this.status.kind === "waiting") void this.#load(this.sources);
  }

  /** Frees the worker. The model opens again on activate(). */
  deactivate(): void {
    this.#active = false;
    this.#stop({ kind: this.sources ? "waiting" : "empty" });
  }

  cancel(): void {
    this.#stop({ kind: "cancelled" });
  }

  close(): void {
    this.sources = undefined;
    this.#stop({ kind: "empty" });
  }

  fail(error: unknown): void {
    if (this.status.kind === "failed") return;
    this.#attempt++;
    this.#caller?.reject(error);
    this.#enter({ kind: "failed", message: messageOf(error) });
  }

  #stop(status: Status) {
    this.#attempt++;
    this.#caller?.reject(aborted());
    this.core.close();
    this.#enter(status);
  }

  #enter(status: Status) {
    this.status = status;
    this.owner.statusChanged(status);
  }

  async #load(sources: Sources) {
    const attempt = ++this.#attempt;
    const isLatest = () => attempt === this.#attempt;
    this.isSlow = false;
    const slowing = setTimeout(() => {
      this.isSlow ||= isLatest();
      this.owner.redraw();
    }, SLOW_MILLISECONDS);
    try {
      const request = {
        files: sources.files,
        operators: [...this.owner.sharedOperators(), ...sources.operators],
        inputs: Object.fromEntries(sources.inputs),
      };
      const opening = this.core.open(request, (progress) => {
        if (isLatest() && this.status.kind === "opening")
          this.#enter({ kind: "opening", progress });
      });
      this.#enter({ kind: "opening" });
      const model = await opening;
      if (isLatest()) await this.owner.paint(model, sources);
      if (!isLatest()) return;
      this.#caller?.resolve(model);
      this.#enter({ kind: "ready" });
    } catch (error) {
      if (isLatest()) this.fail(error);
    } finally {
      clearTimeout(slowing);
    }
  }
}
