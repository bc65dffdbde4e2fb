// The comparison with a second model: its summary and list, or one match. It also draws the second
// picture.
import { html, nothing } from "lit/html.js";
import type { ComparisonRow, ComparisonSummary, Side } from "#wasm/seam.js";
import { icon, iconButton } from "../chrome/icons.ts";
import styles from "../compare/compare.css?inline";
import { Comparison } from "../compare/comparison.ts";
import { RightPicture } from "../compare/right-picture.ts";
import { RowView } from "../compare/row-view.ts";
import { noiseText, verdictTag } from "../compare/words.ts";
import type { Explorer } from "../explorer.ts";
import { exact } from "../format.ts";
import type { Latest } from "../latest.ts";
import { hasTwoPictures } from "../state.ts";
import { addStyles } from "../styles/sheet.ts";
import {
  breakable,
  callout,
  copyButton,
  failedRead,
  failure,
  listSection,
  type Panel,
  progressRow,
  section,
  segmented,
} from "./components.ts";
import { pager } from "./paged.ts";

addStyles(styles);

const PAGE_SIZE = 50;
const COLORINGS = { verdict: "Verdict", noise: "Noise" };

function counts({ changed, onlyLeft, onlyRight, equivalent, identical }: ComparisonSummary) {
  const all = { changed, "only left": onlyLeft, "only right": onlyRight, equivalent, identical };
  const present = Object.entries(all).filter(([, count]) => count > 0);
  return present.map(([word, count]) => `${exact(count)} ${word}`).join(", ");
}

export class ComparePanel implements Panel {
  readonly title = "Comparison";
  readonly #explorer: Explorer;
  readonly #comparison: Comparison;
  readonly #picture: RightPicture | undefined;
  readonly #rowView: RowView;
  readonly #page: Latest<ComparisonRow[]>;
  #offset = 0;
  /** The side that shows where there is room for only one. */
  #side: Side = "left";
  #shownRow: number | undefined;

  constructor(explorer: Explorer) {
    this.#explorer = explorer;
    this.#comparison = new Comparison(explorer, () => this.#recolor());
    this.#picture = hasTwoPictures(explorer)
      ? new RightPicture(explorer, this.#comparison)
      : undefined;
    this.#rowView = new RowView(explorer);
    this.#page = explorer.latest();
  }

  get key() {
    return this.#comparison.row ? "row" : "list";
  }

  step(by: 1 | -1): void {
    this.#comparison.step(by);
  }

  secondCanvasArea() {
    const explorer = this.#explorer;
    this.#comparison.update();
    this.#followRow();
    this.#picture?.update();
    const name = (side: Side, text = "") => {
      const show = () => {
        this.#side = side;
        this.#picture?.lead(side);
        explorer.redraw();
      };
      return html`<button class="side-name" data-side=${side} aria-pressed=${side === this.#side}
        title=${text} @click=${show}><span class="muted">${side}</span> <bdi>${text}</bdi></button>`;
    };
    if (!this.#picture) return nothing;
    return html`${name("left", explorer.model.name)}${name("right", explorer.compared?.name)}
      <div class="canvas-area second" ?data-noise=${explorer.heat !== "verdict"}
        ?data-on-top=${this.#side === "right"}>${this.#picture.canvas.element}</div>`;
  }

  render() {
    const { row, summary, error } = this.#comparison;
    if (!summary) return failure(error);
    return row ? this.#rowPage(row, summary) : this.#overview(summary);
  }

  #recolor(): void {
    for (const canvas of [this.#explorer.canvas, this.#picture?.canvas]) {
      this.#explorer.attempt(async () => canvas?.refresh());
    }
  }

  /** The list keeps to the page of the row, and a narrow screen turns to a side that has it. */
  #followRow(): void {
    const { row } = this.#comparison;
    if (row?.id === this.#shownRow) return;
    this.#shownRow = row?.id;
    if (!row) return;
    this.#offset = row.position - (row.position % PAGE_SIZE);
    if (!row[this.#side]) this.#side = row.left ? "left" : "right";
  }

  #rowPage(row: ComparisonRow, { rows }: ComparisonSummary) {
    return html`<div class="pinned pager spread">
        <button class="tool" data-first-focus @click=${() => this.#comparison.show(null)}
          >${icon("previous")}Summary</button>
        <span role="status">${exact(row.position + 1)} of ${exact(rows)}</span>
        ${iconButton("up", "Previous in the list", () => this.step(-1))}
        ${iconButton("down", "Next in the list", () => this.step(1))}
      </div>
      ${this.#rowView.render(row)}`;
  }

  #overview(summary: ComparisonSummary) {
    const explorer = this.#explorer;
    const { viewer, heat } = explorer;
    const coloring = html`<div class="controls spread"><span class="muted">Colour by</span>
      ${segmented("Colour by", COLORINGS, heat, (key) => explorer.setHeat(key === heat ? null : key))}</div>`;
    return html`
      <div class="verdict entry summary ${summary.passes ? "clean" : ""}">
        <p>${summary.text}</p>${copyButton(explorer, summary.text)}
      </div>
      ${summary.related ? html`<p class="muted">${counts(summary)}</p>` : nothing}
      ${this.#weighing(summary)}
      ${summary.notes.map((note) => callout(note))}
      ${coloring}
      <div class="controls spread"><span class="muted">With ${breakable(explorer.compared?.name ?? "")}</span>
        <span class="buttons">
          <button class="button" @click=${() => viewer.swapCompared()}>Swap</button>
          <button class="button" @click=${() => viewer.removeFiles("compare")}>Remove</button>
        </span></div>
      ${listSection("Inputs and outputs", summary.ends, ({ text }) => html`<div class="sentence">${text}</div>`)}
      ${summary.related ? this.#list(summary) : nothing}`;
  }

  #weighing({ weightsCompared }: ComparisonSummary) {
    const comparison = this.#comparison;
    const { weighing } = comparison;
    if (weightsCompared) return nothing;
    if (weighing.error) return failedRead(weighing);
    if (!comparison.isWeighingCancelled) {
      return progressRow("Comparing weights", weighing.progress, () =>
        comparison.setWeighing(false),
      );
    }
    const resume = html`<button class="button" @click=${() => comparison.setWeighing(true)}>Go on</button>`;
    return callout("Not all weights have been compared, so a verdict may still change.", resume);
  }

  #list({ rows }: ComparisonSummary) {
    const comparison = this.#comparison;
    const offset = this.#offset < rows ? this.#offset : 0;
    const page = this.#page.ask([offset, comparison.revision], () =>
      comparison.document.comparisonRows(offset, PAGE_SIZE),
    );
    const item = (row: ComparisonRow) => {
      const { label, name } = row.left ?? row.right ?? { label: "", name: "" };
      const changes = row.changes.filter(({ matters }) => matters).map(({ text }) => text);
      const isNoisy = row.verdict === "equivalent" && row.weights && !row.weights.exact;
      return html`<li><button @click=${() => comparison.show(row)}>
        <span class="row-name"><span class="clamped"><strong>${label}</strong> <bdi>${name}</bdi></span>
          <small class="muted">${changes.join("; ")}</small></span>
        ${isNoisy && row.weights ? html`<span class="amount">${noiseText(row.weights)}</span>` : verdictTag(row)}
      </button></li>`;
    };
    const turn = (to: number) => {
      this.#offset = to;
      this.#explorer.redraw();
    };
    return section("Changes first, then the noisiest", [
      html`<ul class="results">${page?.map(item)}</ul>`,
      pager(offset, PAGE_SIZE, rows, turn),
    ]);
  }
}
