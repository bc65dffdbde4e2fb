// What the user can do in the model on screen. Panels and shortcuts act through this.
import type { GraphSummary, JobRequest, ModelInfo, ProfileInfo } from "../core/types.ts";
import type { Canvas, CanvasSettings } from "../picture/canvas.ts";
import type { Highlight, Target, Theme, ViewOptions, Viewport } from "../picture/types.ts";
import { abortable } from "../tasks/abort.ts";
import type { CoreClient, JobOptions, RemoteSession } from "../worker/client.ts";
import type { Place } from "./api.ts";
import type { AttributeTexts, ViewerAttributes } from "./attributes.ts";
import { graphTitle } from "./format.ts";
import { formatInputSizes, type InputSizes, parseInputSizes } from "./input-sizes.ts";
import { Latest } from "./latest.ts";
import type { Notices } from "./notices.ts";
import { identify, namePlace, type Selection } from "./places.ts";
import type { Role } from "./sources.ts";
import type { ModelState, OpenModel, PanelName, State, Store, Trace } from "./state.ts";

export interface Move {
  /** Leave the open panel as it is, rather than show the selection's. */
  keepPanel?: boolean;
  /** The canvas already draws the selection, because the user clicked there. */
  drawn?: boolean;
  /** The place as the page named it, which is how the attributes go on naming it. */
  place?: Place;
}

/** How the user left a graph. */
interface Visit {
  viewport: Viewport;
  cursor?: Target | null;
  selection: Selection | null;
}

/** What an explorer and its panels need from the viewer around them. */
export interface Surroundings {
  readonly host: ViewerAttributes;
  readonly store: Store;
  readonly notices: Notices;
  readonly options: ViewOptions;
  readonly theme: Theme;
  readonly root: ShadowRoot;
  readonly canvasSettings: CanvasSettings;
  redraw(): void;
  showPanel(name: PanelName | null): void;
  /** Changes settings on the user's behalf. */
  set(attributes: AttributeTexts): void;
  /** Lets the user choose files, and opens the model again with them. */
  addFiles(role: Role): void;
  removeFiles(role: Role): void;
  openEntry(entry: string): void;
  swapCompared(): void;
}

export class Explorer {
  readonly viewer: Surroundings;
  readonly model: ModelInfo;
  readonly compared: ModelInfo | null;
  readonly profile: ProfileInfo | null;
  readonly core: CoreClient;
  /** Its calls reject with an AbortError once the model is closed, so no answer comes too late. */
  readonly session: RemoteSession;
  readonly canvas: Canvas;
  readonly #highlight: Latest<void>;
  readonly #visits = new Map<number, Visit>();
  /** A function has many callers: this is the graph that each was last entered from. */
  readonly #parents = new Map<number, number>();
  #move = new AbortController();
  #isLit = false;

  constructor(viewer: Surroundings, { info, compared, profile, core, canvas }: OpenModel) {
    this.viewer = viewer;
    this.model = info;
    this.compared = compared;
    this.profile = profile;
    this.core = core;
    this.session = core.session;
    this.canvas = canvas;
    this.#highlight = this.latest();
  }

  get state(): State {
    return this.viewer.store.state;
  }

  get graph(): number {
    return this.state.graph;
  }

  get selection(): Selection | null {
    return this.state.selection;
  }

  get trace(): State["trace"] {
    return this.state.trace;
  }

  get heat(): string | null {
    return this.state.heat;
  }

  /** The sizes that the user gave to inputs. */
  get inputs(): InputSizes {
    return parseInputSizes(this.state.inputs);
  }

  /** Changes whenever the model's shapes do. */
  get revision(): string {
    return this.state.inputs;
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
    const { nodes = {}, unit = "" } = this.state.annotations ?? {};
    const { note, value } = (Object.hasOwn(nodes, name) && nodes[name]) || {};
    return note ?? (value === undefined ? "" : `${value} ${unit}`);
  }

  update(changes: Partial<ModelState>): void {
    if (!this.core.signal.aborted) this.viewer.store.update(changes);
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

  /** Runs a job whose result is JSON. */
  async report<Report>(request: JobRequest, options: JobOptions): Promise<Report> {
    return JSON.parse(await (await this.core.run(request, options)).text());
  }

  /** Resolves once the graph is drawn with the selection in view. */
  async go(graph: number, selection: Selection | null, move: Move = {}): Promise<void> {
    const { canvas } = this;
    const isSwitching = graph !== this.graph;
    if (isSwitching && canvas.scene?.graph === this.graph) {
      const { viewport, cursor = null } = canvas;
      this.#visits.set(this.graph, { viewport, cursor, selection: this.selection });
    }
    const isSelectionOnTop = selection !== null && (!move.keepPanel || this.state.isSelectionOnTop);
    const trace = isSwitching ? null : this.trace;
    this.update({ graph, selection, place: null, trace, isSelectionOnTop });
    if (isSwitching) this.clearPart();
    const named = this.#namePlace(move);

    let drawn: Promise<void> | undefined;
    if (isSwitching) {
      const visit = this.#visits.get(graph);
      const reveal = selection !== visit?.selection;
      const cursor = reveal ? null : visit?.cursor;
      const title = `Graph ${this.graphName(graph)}.`;
      drawn = canvas.show(graph, { viewport: visit?.viewport, selection, reveal, cursor, title });
    } else if (!move.drawn) {
      drawn = canvas.select(selection);
    }
    await Promise.all([named, drawn]);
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
    this.update({ trace: same ? null : { node, direction } });
  }

  clearPart(): void {
    const { part, panel } = this.state;
    if (part) this.update({ part: null, panel: panel === "part" ? null : panel });
  }

  /** Goes to the far end of the selected value's edges. */
  jump(): void {
    const { selection } = this;
    if (selection?.kind === "value") this.attempt(async () => this.canvas.jump?.(selection.id));
  }

  /** Lights up the trace if there is one, else what the query matches, else the part. */
  light(query: string): void {
    const { graph, trace, session } = this;
    const { part } = this.state;
    const find = async (): Promise<Highlight | null> => {
      if (trace) {
        return { mode: "trace", ...(await session.trace(graph, trace.node, trace.direction)) };
      }
      if (query) return { mode: "matches", ...(await session.matches(query, graph)) };
      if (!part) return null;
      const { nodes } = await session.document.cut({ graph, ...part });
      return { mode: "matches", nodes, values: [...part.from, ...part.to] };
    };
    this.#highlight.ask([graph, trace ?? (query || part), this.revision], async ({ signal }) => {
      const highlight = await abortable(find(), signal);
      if (!highlight && !this.#isLit) return;
      this.#isLit = highlight !== null;
      await this.canvas.highlight(highlight);
    });
  }

  setHeat(heat: string | null): void {
    this.update({ heat });
  }

  /** Takes the text of the `inputs` attribute. If the core refuses it, nothing changes. */
  async setInputs(inputs: string): Promise<void> {
    await this.session.setInputs(Object.fromEntries(parseInputSizes(inputs)));
    this.update({ inputs });
    await this.canvas.refresh();
  }

  /** Without sizes, the input goes back to what the file says. */
  setInputSize(name: string, sizes: number[] | undefined): void {
    const { inputs } = this;
    if (sizes) inputs.set(name, sizes);
    else inputs.delete(name);
    this.viewer.notices.say("");
    this.attempt(() => this.setInputs(formatInputSizes(inputs)));
  }

  async #namePlace(move: Move): Promise<void> {
    this.#move.abort();
    this.#move = new AbortController();
    const { signal } = this.#move;
    const { graph, selection } = this;
    const selected = selection && (await identify(this, selection));
    const place = move.place ?? (await namePlace(this, graph, selected));
    if (!signal.aborted) this.update({ place, selected });
  }
}
