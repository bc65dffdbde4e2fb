// The picture of the second model, beside the first one's.
import type { Side } from "#wasm/seam.js";
import { GraphCanvas } from "../../picture/canvas.ts";
import type { Target } from "../../picture/types.ts";
import type { Explorer } from "../explorer.ts";
import type { Selection } from "../places.ts";
import { type Comparison, selectionOf } from "./comparison.ts";
import { LinkedCameras } from "./linked-cameras.ts";

export class RightPicture {
  readonly canvas: GraphCanvas;
  readonly #explorer: Explorer;
  readonly #comparison: Comparison;
  readonly #cameras: LinkedCameras | undefined;
  /** The columns that can colour it: a profile or a target belongs to the first model alone. */
  #columns = ["verdict", "noise"];
  #graph: number | undefined;
  #leftGraph = 0;
  #selection: Selection | null = null;

  constructor(explorer: Explorer, comparison: Comparison) {
    this.#explorer = explorer;
    this.#comparison = comparison;
    const { core, viewer } = explorer;
    this.canvas = new GraphCanvas(
      core.comparedSession.renderer,
      {
        select: (target) => this.#clicked(target),
        extend: (target) => this.#clicked(target),
        enter: (graph) => explorer.attempt(() => this.#enter(graph)),
        leave: () => explorer.leave(),
        view: () => {},
        error: (error) => viewer.notices.report(error),
      },
      core.signal,
    );
    this.canvas.element.ariaLabel = `The second model. ${this.canvas.element.ariaLabel}`;
    if (explorer.canvas instanceof GraphCanvas) {
      this.#cameras = new LinkedCameras(
        { left: explorer.canvas, right: this.canvas },
        (side, target) => this.#findMatch(side, target),
        (side) => (side === "left" ? explorer.selection : this.#selection),
        (work) => explorer.attempt(work),
      );
    }
    explorer.attempt(async () => {
      this.#columns = (await core.comparedSession.columns()).map(({ key }) => key);
    });
  }

  lead(side: Side): void {
    if (this.#cameras) this.#cameras.leader = side;
  }

  /** Follows the viewer's settings and the comparison. It does nothing where nothing has changed. */
  update(): void {
    const { heat, viewer, graph: leftGraph } = this.#explorer;
    const overlay = heat !== null && this.#columns.includes(heat) ? heat : null;
    this.canvas.configure({ ...viewer.canvasSettings, overlay });

    const selection = this.#comparison.rightSelection;
    const hasLeftMoved = leftGraph !== this.#leftGraph;
    this.#leftGraph = leftGraph;
    if (selection !== this.#selection || this.#graph === undefined) {
      this.#selection = selection;
      this.#explorer.attempt(() => this.#show(selection?.graph ?? this.#graph ?? 0));
    }
    if (hasLeftMoved && !selection) this.#explorer.attempt(() => this.#followGraph(leftGraph));
  }

  async #show(graph: number): Promise<void> {
    const selection = this.#selection?.graph === graph ? this.#selection : null;
    const isSwitching = graph !== this.#graph;
    this.#graph = graph;
    if (selection)
      this.lead(this.#explorer.selection ? (this.#cameras?.leader ?? "left") : "right");
    else if (this.#explorer.selection) this.lead("left");
    await (isSwitching
      ? this.canvas.show(graph, { selection, reveal: true })
      : this.canvas.select(selection));
    await this.#cameras?.lineUp();
  }

  /** Graphs correspond if their first nodes do. */
  async #graphFor(side: Side, graph: number): Promise<number | undefined> {
    const { model, compared } = this.#explorer;
    if (graph === 0) return 0;
    if (!(side === "left" ? model : compared)?.graphs[graph]?.nodes) return undefined;
    const row = await this.#comparison.rowOf(side, { graph, kind: "node", id: 0 });
    return row?.[side === "left" ? "right" : "left"]?.graph;
  }

  async #followGraph(leftGraph: number): Promise<void> {
    const graph = await this.#graphFor("left", leftGraph);
    if (graph !== undefined && leftGraph === this.#leftGraph) await this.#show(graph);
  }

  async #enter(graph: number): Promise<void> {
    const leftGraph = await this.#graphFor("right", graph);
    this.#comparison.selectRight(null);
    if (leftGraph === undefined) await this.#show(graph);
    else this.#explorer.enter(leftGraph);
  }

  #clicked(target: Target | null): void {
    if (target?.kind === "group") return;
    const selection = target && { graph: this.#graph ?? 0, kind: target.kind, id: target.id };
    // The canvas has drawn it already.
    this.#selection = selection;
    this.#comparison.selectRight(selection);
    if (selection) this.#explorer.update({ panel: "compare", isSelectionOnTop: false });
  }

  async #findMatch(side: Side, { kind, id }: Target): Promise<Target | null> {
    if (kind !== "node") return null;
    const graphs = { left: this.#explorer.graph, right: this.#graph ?? 0 };
    const otherSide = side === "left" ? "right" : "left";
    const row = await this.#comparison.rowOf(side, { graph: graphs[side], kind, id });
    const match = selectionOf(row?.[otherSide]);
    return match?.graph === graphs[otherSide] ? match : null;
  }
}
