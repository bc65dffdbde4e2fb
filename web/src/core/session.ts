// One open model, as the package's "netloupe/core" offers it. It needs no DOM.
import type { Document, OpenOptions } from "#wasm/seam.js";
import { Renderer } from "../picture/renderer.ts";
import { openDocument } from "./document.ts";
import { translatingErrors } from "./errors.ts";
import type { ModelFile } from "./files.ts";
import type { Core } from "./module.ts";
import { Stage } from "./stage.ts";
import type {
  ColumnInfo,
  GraphInfo,
  InputSizes,
  JobRequest,
  JobStep,
  LayerQuery,
  LayerTable,
  Marks,
  ModelInfo,
  NodeInfo,
  ProfileInfo,
  SearchResult,
  TensorWindow,
  ValueInfo,
} from "./types.ts";

export type { OpenOptions };

/** Every method throws a ModelError for bad input, and a CrashError if the core itself fails. */
export class Session {
  /** The drawing. */
  readonly stage: Stage;
  /** @internal What `stage` stands on. */
  readonly renderer: Renderer;
  /** @internal Every method of the core, which unlike this class may change between versions. */
  readonly document: Document;
  /** @internal What it was opened with. */
  readonly origin: { core: Core; file: ModelFile; options: OpenOptions };
  readonly #handle: number;

  constructor(core: Core, file: ModelFile, options: OpenOptions = {}) {
    const { methods, handle } = openDocument(core, file, options);
    this.origin = { core, file, options };
    this.document = methods;
    this.renderer = new Renderer(methods);
    this.stage = new Stage(this.renderer);
    this.#handle = handle;
  }

  model(): ModelInfo {
    return this.document.model();
  }

  graph(graph: number): GraphInfo {
    return this.document.graph(graph);
  }

  node(graph: number, node: number): NodeInfo {
    return this.document.node(graph, node);
  }

  value(graph: number, value: number): ValueInfo {
    return this.document.value(graph, value);
  }

  /** The first node of that name in the graph. */
  findNode(graph: number, name: string): number | undefined {
    return this.document.findNode(graph, name) ?? undefined;
  }

  findValue(graph: number, name: string): number | undefined {
    return this.document.findValue(graph, name) ?? undefined;
  }

  /** Elements as text, row by row. */
  elements(graph: number, value: number, window: TensorWindow): string[][] {
    return this.document.elements(graph, value, window);
  }

  /** Searches all graphs. Words are ANDed; `op:`, `attr:` and `dtype:` narrow a word. */
  search(query: string, offset = 0, limit = 50): SearchResult {
    return this.document.search(query, offset, limit);
  }

  /** All that the query matches in one graph. */
  matches(query: string, graph: number): Marks {
    return this.document.matches(query, graph);
  }

  /** The node and all that lies upstream or downstream of it, with the values between. */
  trace(graph: number, node: number, direction: "upstream" | "downstream"): Marks {
    return this.document.trace(graph, node, direction);
  }

  /** What can colour the picture. The key of each is an `overlay`, and a `sort` for layers(). */
  columns(): ColumnInfo[] {
    return this.document.columns();
  }

  layers(query: LayerQuery = {}): LayerTable {
    return this.document.layers(query);
  }

  /** Infers shapes again from these sizes. The drawing must then be laid out again. */
  setInputs(inputs: InputSizes): void {
    this.document.setInputs(inputs);
  }

  /**
   * Reads what a runtime measured, in the place of any earlier profile. Its figures become columns
   * of `layers()`.
   */
  loadProfile({ name, bytes }: ModelFile): ProfileInfo {
    const report = [...this.#steps(this.document.startProfile(name, bytes))].at(-1);
    return JSON.parse(new TextDecoder().decode(report));
  }

  profile(): ProfileInfo | null {
    return this.document.profile();
  }

  /** The text of `netloupe inspect`. */
  summary(): string {
    return this.document.summary();
  }

  /** The text of `netloupe layers`. */
  layersText(query: LayerQuery = {}): string {
    return this.document.layersText(query);
  }

  /** Returns the job's number. It ends when a step is done or throws, or when it is cancelled. */
  startJob(request: JobRequest): number {
    // Weights that are saved or called healthy must not come from a damaged archive.
    if (request.kind === "npy" || request.kind === "check") this.origin.file.verify?.();
    return this.document.startJob(request);
  }

  stepJob(job: number): JobStep {
    return this.document.stepJob(job);
  }

  /** The pieces of a job's result, one after the other. */
  *run(request: JobRequest): Generator<Uint8Array<ArrayBuffer>> {
    yield* this.#steps(this.startJob(request));
  }

  *#steps(job: number): Generator<Uint8Array<ArrayBuffer>> {
    try {
      for (let done = false; !done; ) {
        const step = this.stepJob(job);
        done = step.done;
        yield step.bytes;
      }
    } finally {
      this.cancelJob(job);
    }
  }

  cancelJob(job: number): void {
    this.document.cancelJob(job);
  }

  /** @internal Makes this the left side of a comparison, which `document` then answers for. */
  compareWith(right: Session): void {
    const { core } = this.origin;
    translatingErrors(core, () => core.compareDocuments(this.#handle, right.#handle));
  }

  /** Frees the model's memory. */
  close(): void {
    this.origin.core.closeDocument(this.#handle);
  }
}
