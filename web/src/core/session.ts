// One open model: the typed face of the C++ Document. It needs no DOM.
import type { Document } from "#wasm/netloupe.js";
import { Stage } from "../picture/stage.ts";
import { guarded, translatingErrors } from "./errors.ts";
import { hostFile, type ModelFile } from "./files.ts";
import type { Core } from "./module.ts";
import type {
  GraphInfo,
  InputSizes,
  JobRequest,
  JobStep,
  LayerQuery,
  LayerTable,
  Marks,
  ModelInfo,
  NodeInfo,
  OperatorTable,
  SearchResult,
  TensorWindow,
  ValueInfo,
} from "./types.ts";

export interface OpenOptions {
  /** They overlay the built-in table; a later one wins. */
  operators?: OperatorTable[];
  inputs?: InputSizes;
  /** false forgets the shapes of all but graph inputs and constants, and infers them again. */
  storedShapes?: boolean;
}

function found(index: number): number | undefined {
  return index < 0 ? undefined : index;
}

/** Every method throws a ModelError for bad input, and a CrashError if the core itself fails. */
export class Session {
  /** The drawing. */
  readonly stage: Stage;
  readonly #document: Document;

  constructor(core: Core, file: ModelFile, options: OpenOptions = {}) {
    const document = translatingErrors(
      core,
      () => new core.Document(hostFile(file), JSON.stringify(options)),
    );
    this.#document = guarded(core, document);
    this.stage = new Stage(guarded(core, document.stage()));
  }

  model(): ModelInfo {
    return JSON.parse(this.#document.describeModel());
  }

  graph(graph: number): GraphInfo {
    return JSON.parse(this.#document.describeGraph(graph));
  }

  node(graph: number, node: number): NodeInfo {
    return JSON.parse(this.#document.describeNode(graph, node));
  }

  value(graph: number, value: number): ValueInfo {
    return JSON.parse(this.#document.describeValue(graph, value));
  }

  /** The first node of that name in the graph. */
  findNode(graph: number, name: string): number | undefined {
    return found(this.#document.findNode(graph, name));
  }

  findValue(graph: number, name: string): number | undefined {
    return found(this.#document.findValue(graph, name));
  }

  /** Elements as text, row by row. */
  elements(graph: number, value: number, window: TensorWindow): string[][] {
    return JSON.parse(this.#document.elements(graph, value, JSON.stringify(window)));
  }

  /** Searches all graphs. Words are ANDed; `op:`, `attr:` and `dtype:` narrow a word. */
  search(query: string, offset = 0, limit = 50): SearchResult {
    return JSON.parse(this.#document.search(query, offset, limit));
  }

  /** All that the query matches in one graph. */
  matches(query: string, graph: number): Marks {
    return JSON.parse(this.#document.matches(query, graph));
  }

  /** The node and all that lies upstream or downstream of it, with the values between. */
  trace(graph: number, node: number, direction: "upstream" | "downstream"): Marks {
    return JSON.parse(this.#document.trace(graph, node, direction === "upstream"));
  }

  layers(query: LayerQuery = {}): LayerTable {
    return JSON.parse(this.#document.layers(JSON.stringify(query)));
  }

  /** Infers shapes again from these sizes. The drawing must then be laid out again. */
  setInputs(inputs: InputSizes): void {
    this.#document.setInputs(JSON.stringify(inputs));
  }

  /** The text of `netloupe inspect`. */
  summary(): string {
    return this.#document.summary();
  }

  /** The text of `netloupe layers`. */
  layersText(query: LayerQuery = {}): string {
    return this.#document.layersText(JSON.stringify(query));
  }

  /** Returns the job's number. It ends when a step is done or throws, or when it is cancelled. */
  startJob(request: JobRequest): number {
    return this.#document.startJob(JSON.stringify(request));
  }

  stepJob(job: number): JobStep {
    return this.#document.stepJob(job);
  }

  /** The pieces of a job's result, one after the other. */
  *run(request: JobRequest): Generator<Uint8Array<ArrayBuffer>> {
    const job = this.startJob(request);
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
    this.#document.cancelJob(job);
  }

  /** Frees the model's memory. */
  close(): void {
    this.#document.delete();
  }
}
