// The state of a comparison in the viewer: its summary, the work on its weights, and the row that
// is selected on both sides.
import type { ComparisonRow, ComparisonSummary, RowSide, Side } from "#wasm/seam.js";
import type { Explorer } from "../explorer.ts";
import type { Latest } from "../latest.ts";
import type { Selection } from "../places.ts";

export function selectionOf(side: RowSide | null | undefined): Selection | null {
  if (!side) return null;
  const { graph, main, value } = side;
  if (main !== null) return { graph, kind: "node", id: main };
  return value === null ? null : { graph, kind: "value", id: value };
}

const same = (one: Selection | null, other: Selection | null) =>
  one?.graph === other?.graph && one?.kind === other?.kind && one?.id === other?.id;

export class Comparison {
  row: ComparisonRow | null = null;
  /** What is selected in the right model. The left model's selection is the explorer's. */
  rightSelection: Selection | null = null;
  isWeighingCancelled = false;
  /** Its value is the revision of the shapes for which the weights are all compared. */
  readonly weighing: Latest<string>;
  readonly #explorer: Explorer;
  readonly #summary: Latest<ComparisonSummary>;
  readonly #onWeighed: () => void;
  #leftSelection: Selection | null = null;
  /** Counts requests for a row, so that one that is overtaken is dropped. */
  #requests = 0;
  #steps = Promise.resolve();

  constructor(explorer: Explorer, onWeighed: () => void) {
    this.#explorer = explorer;
    this.#onWeighed = onWeighed;
    this.weighing = explorer.latest();
    this.#summary = explorer.latest();
  }

  get document() {
    return this.#explorer.session.document;
  }

  /** Changes whenever verdicts, or the order of the list, may have. */
  get revision(): unknown {
    return [this.#explorer.revision, this.weighing.value, this.isWeighingCancelled];
  }

  get summary(): ComparisonSummary | undefined {
    return this.#summary.value;
  }

  get error(): string {
    return this.#summary.error;
  }

  /** Follows the explorer. It does nothing where nothing has changed. */
  update(): void {
    const { revision, selection } = this.#explorer;
    this.#summary.ask(this.revision, () => this.document.comparison());
    if (!this.isWeighingCancelled) {
      this.weighing.ask(revision, async ({ signal, onProgress }) => {
        for (let progress = 0; progress < 1; onProgress(progress)) {
          signal.throwIfAborted();
          progress = await this.document.compareWeights();
        }
        this.#onWeighed();
        if (this.row) this.#request(() => this.document.comparisonRow(this.row?.id ?? 0), null);
        return revision;
      });
    }
    if (same(selection, this.#leftSelection)) return;
    this.#leftSelection = selection;
    this.#request(() => this.rowOf("left", selection), "right");
  }

  setWeighing(isWanted: boolean): void {
    this.isWeighingCancelled = !isWanted;
    this.weighing.retry();
  }

  async rowOf(side: Side, selection: Selection | null): Promise<ComparisonRow | null> {
    if (!selection) return null;
    const { graph, kind, id } = selection;
    return kind === "node"
      ? this.document.comparisonRowOfNode(side, graph, id)
      : this.document.comparisonRowOfValue(side, graph, id);
  }

  selectRight(selection: Selection | null): void {
    this.rightSelection = selection;
    this.#request(() => this.rowOf("right", selection), "left");
  }

  show(row: ComparisonRow | null): void {
    this.#request(async () => row, "both");
  }

  /** Goes along the list, and round at its ends. Each press counts, however fast they come. */
  step(by: 1 | -1): void {
    const next = async () => {
      const { rows } = await this.document.comparison();
      if (rows === 0) return null;
      const from = this.row && (await this.document.comparisonRow(this.row.id)).position;
      const position = ((from ?? (by > 0 ? -1 : 0)) + by + rows) % rows;
      return (await this.document.comparisonRows(position, 1))[0] ?? null;
    };
    this.#steps = this.#steps.then(() => this.#request(next, "both"));
  }

  async #request(find: () => Promise<ComparisonRow | null>, select: Side | "both" | null) {
    const explorer = this.#explorer;
    const request = select ? ++this.#requests : this.#requests;
    try {
      const row = await find();
      if (request !== this.#requests) return;
      this.row = row;
      if (select === "right" || select === "both") this.rightSelection = selectionOf(row?.right);
      if (select === "left" || select === "both") {
        this.#leftSelection = selectionOf(row?.left);
        explorer.select(this.#leftSelection, { keepPanel: true });
      }
      explorer.redraw();
    } catch (error) {
      explorer.viewer.notices.report(error);
    }
  }
}
