// One open model, and where the user is in it. Panels and shortcuts act through this.
import type { GraphSummary, JobRequest, ModelInfo } from "../core/types.ts";
import type { Annotations, Canvas, Highlight, ViewOptions, Viewport } from "../picture/types.ts";
import type { CoreClient, JobOptions } from "../worker/client.ts";
import type { ViewerAttributes } from "./attributes.ts";
import { graphTitle } from "./format.ts";
import { Latest } from "./latest.ts";
import type { Notices } from "./notices.ts";
import type { Selection } from "./places.ts";

export type Trace = "upstream" | "downstream";

export interface Move {
  /** Leave the open panel as it is, rather than show the selection's. */
  keepPanel?: boolean;
  /** The canvas already draws the selection, because the user clicked there. */
  drawn?: boolean;
  /** The element's attributes asked for this move, so they need no updating. */
  fromAttributes?: boolean;
}

/** What an explorer needs from the viewer around it. */
export interface Surroundings {
  readonly host: ViewerAttributes;
  readonly core: CoreClient;
  readonly canvas: Canvas;
  readonly notices: Notices;
  readonly options: ViewOptions;
  readonly annotations: Annotations | null;
  redraw(): void;
  moved(move: Move): void;
  addFiles(): void;
}

export class Explorer {
  graph = 0;
  selection: Selection | null = null;
  /** Of the graph on show. It stays while the user selects other nodes along it. */
  trace: { node: number; direction: Trace } | null = null;
  heat: string | null = null;
  /** Goes up whenever the model's shapes change. */
  revision = 0;
  readonly session: CoreClient["session"];
  readonly #highlight: Latest<void>;
  readonly #visits = new Map<number, { viewport: Viewport; selection: Selection | null }>();
  /** A function has many callers: this is the graph that each was last entered from. */
  readonly #parents = new Map<number, number>();
  readonly #closing = new AbortController();
  #showing: Promise<void> | undefined;
  #isLit = false;

  constructor(
    readonly viewer: Surroundings,
    readonly model: ModelInfo,
    /** The sizes that the user gave to inputs. */
    readonly inputs: Map<string, number[]>,
  ) {
    this.session = viewer.core.session;
    this.#highlight = this.latest();
  }

  /** The file's name without its extension. */
  get stem(): string {
    return this.model.name.replace(/\.[^.]*$/, "");
  }

  /** The graphs from the outermost down to the one on show. */
  get trail(): number[] {
    const seen = new Set<number>();
    let graph: number | undefined = this.graph;
    while (graph !== undefined && !seen.has(graph)) {
      seen.add(graph);
      const { kind, caller }: Partial<GraphSummary> = this.model.graphs[graph] ?? {};
      graph = this.#parents.get(graph) ?? (kind === "main" ? undefined : (caller?.graph ?? 0));
    }
    return [...seen].reverse();
  }

  graphName(id: number): string {
    return graphTitle({ id, name: this.model.graphs[id]?.name ?? "" });
  }

  /** What the page says about a node. */
  noteOn(name: string): string {
    const { nodes = {}, unit = "" } = this.viewer.annotations ?? {};
    const { note, value } = (Object.hasOwn(nodes, name) && nodes[name]) || {};
    return note ?? (value === undefined ? "" : `${value} ${unit}`);
  }

  latest<Value>(): Latest<Value> {
    return new Latest(() => this.redraw());
  }

  redraw(): void {
    this.viewer.redraw();
  }

  attempt(work: () => Promise<unknown>): void {
    this.viewer.notices.attempt(work);
  }

  close(): void {
    this.#closing.abort(new DOMException("The model was closed.", "AbortError"));
  }

  /**
   * Like the work, but rejects once the model is closed. From then on the core either doesn't
   * answer, or answers for the next model.
   */
  whileOpen<Result>(work: Promise<Result>): Promise<Result> {
    const { signal } = this.#closing;
    return new Promise((resolve, reject) => {
      const abandon = () => reject(signal.reason);
      signal.addEventListener("abort", abandon);
      work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abandon));
    });
  }

  /** Runs a job whose result is JSON. */
  async report<Report>(request: JobRequest, options: JobOptions): Promise<Report> {
    return JSON.parse(await (await this.viewer.core.run(request, options)).text());
  }

  /** Resolves once the graph is painted with the selection in view. */
  async go(graph: number, selection: Selection | null, move: Move = {}): Promise<void> {
    const { canvas } = this.viewer;
    const returning = graph !== this.graph && this.#visits.get(graph);
    const switching = graph !== this.graph || !this.#showing;
    if (switching) this.#switchTo(graph);
    this.selection = selection;
    this.viewer.moved(move);
    await this.#showing;
    const drawn = move.drawn || (switching && !selection);
    if (drawn || this.selection !== selection || this.graph !== graph) return;
    const asLeft = returning && returning.selection?.id === selection?.id;
    await canvas.select(selection, { reveal: !asLeft });
  }

  select(selection: Selection | null, move?: Move): void {
    this.attempt(() => this.go(selection?.graph ?? this.graph, selection, move));
  }

  /** Returns to the place and the selection that the graph had when the user left it. */
  showGraph(graph: number, move?: Move): void {
    if (graph === this.graph) return;
    this.attempt(() => this.go(graph, this.#visits.get(graph)?.selection ?? null, move));
  }

  /** Follows a link from a node of the graph on show. */
  enter(graph: number): void {
    if (!this.trail.includes(graph)) this.#parents.set(graph, this.graph);
    this.showGraph(graph);
  }

  leave(): void {
    this.showGraph(this.trail.at(-2) ?? this.graph);
  }

  toggleTrace(direction: Trace): void {
    if (this.selection?.kind !== "node") return;
    const node = this.selection.id;
    const same = this.trace?.node === node && this.trace.direction === direction;
    this.setTrace(same ? null : { node, direction });
  }

  setTrace(trace: Explorer["trace"]): void {
    this.trace = trace;
    this.redraw();
  }

  /** Goes to the far end of the selected value's edges. */
  jump(): void {
    const { selection } = this;
    if (selection?.kind === "value") this.attempt(() => this.viewer.canvas.jump(selection.id));
  }

  /** Lights up the trace if there is one, else what the query matches. */
  light(query: string): void {
    const { graph, trace, session } = this;
    const find = async (): Promise<Highlight | null> => {
      if (trace)
        return { mode: "trace", ...(await session.trace(graph, trace.node, trace.direction)) };
      return query ? { mode: "matches", ...(await session.matches(query, graph)) } : null;
    };
    this.#highlight.ask([graph, trace ?? query, this.revision], async ({ signal }) => {
      const [highlight] = await Promise.all([find(), this.#showing]);
      if (signal?.aborted || !(highlight || this.#isLit)) return;
      this.#isLit = highlight !== null;
      await this.viewer.canvas.highlight(highlight);
    });
  }

  setHeat(column: string | null): void {
    this.heat = column;
    this.attempt(() => this.viewer.canvas.setOverlay(column ?? this.viewer.annotations));
    this.redraw();
  }

  /** Without sizes, the input goes back to what the file says. */
  setInputSize(name: string, sizes: number[] | undefined): void {
    this.attempt(async () => {
      const inputs = new Map(this.inputs);
      const edit = (map: typeof inputs) => (sizes ? map.set(name, sizes) : map.delete(name));
      edit(inputs);
      await this.session.setInputs(Object.fromEntries(inputs));
      edit(this.inputs);
      this.revision++;
      this.redraw();
      await this.viewer.canvas.setOptions(this.viewer.options);
    });
  }

  #switchTo(graph: number) {
    const { canvas, options } = this.viewer;
    if (canvas.scene?.graph === this.graph) {
      this.#visits.set(this.graph, { viewport: canvas.viewport, selection: this.selection });
    }
    this.graph = graph;
    this.trace = null;
    this.#showing = canvas.show(graph, options, this.#visits.get(graph)?.viewport);
  }
}
