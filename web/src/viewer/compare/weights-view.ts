// Both weights of a match and their difference, as pictures and as numbers.
import { ref } from "lit/directives/ref.js";
import { html, nothing } from "lit/html.js";
import type { ComparedWeights, ComparisonRow } from "#wasm/seam.js";
import { icon } from "../chrome/icons.ts";
import type { Explorer } from "../explorer.ts";
import { exact } from "../format.ts";
import type { Latest } from "../latest.ts";
import { failedRead, link, rows, section } from "../panels/components.ts";
import { pager } from "../panels/paged.ts";
import { HIGHEST_LEVEL, heatColor } from "../panels/tensor-image.ts";
import { decibels, noiseText } from "./words.ts";

const SIDE = 48;
const NUMBERS_SHOWN = 6;
/** The ratio that the core gives to equal numbers. */
const EQUAL_DB = 200;

interface Place {
  row: number;
  column: number;
}

interface Excerpt {
  first: Place;
  weights: ComparedWeights;
  /** Lit calls a ref again only when it is another function. */
  pictures: { title: string; limit: number; paint(canvas?: Element): void }[];
}

const brief = (value = Number.NaN) => String(Number(value.toPrecision(4))).replace(/^-/, "−");

function largest(...lists: Float32Array[]): number {
  return Math.max(0, ...lists.flatMap((list) => [...list].filter(Number.isFinite).map(Math.abs)));
}

function excerptOf(weights: ComparedWeights, first: Place): Excerpt {
  const picture = (title: string, numbers: Float32Array, limit: number) => ({
    title,
    limit,
    paint(element?: Element) {
      if (!element) return;
      const pixels = new ImageData(weights.columns, weights.rows);
      numbers.forEach((number, index) => {
        pixels.data.set([...heatColor((HIGHEST_LEVEL * number) / (limit || 1)), 255], 4 * index);
      });
      const canvas = Object.assign(element, { width: pixels.width, height: pixels.height });
      (canvas as HTMLCanvasElement).getContext("2d")?.putImageData(pixels, 0, 0);
    },
  });
  const limit = largest(weights.left, weights.right);
  const pictures = [
    picture("Left", weights.left, limit),
    picture("Right", weights.right, limit),
    picture("Difference", weights.difference, largest(weights.difference)),
  ];
  return { first, weights, pictures };
}

export class WeightsView {
  readonly #explorer: Explorer;
  readonly #excerpt: Latest<Excerpt | null>;
  #rowId = -1;
  /** The element that the numbers start at. The pictures show the square around it. */
  #place: Place = { row: 0, column: 0 };

  constructor(explorer: Explorer) {
    this.#explorer = explorer;
    this.#excerpt = explorer.latest();
  }

  render({ id, weights: noise }: ComparisonRow) {
    if (!noise) return nothing;
    if (id !== this.#rowId) {
      this.#rowId = id;
      this.#place = { row: noise.exact ? 0 : noise.worstChannel, column: 0 };
    }
    const { row, column } = this.#place;
    const first = { row: row - (row % SIDE), column: column - (column % SIDE) };
    const excerpt = this.#excerpt.ask([id, first, this.#explorer.revision], async () => {
      const wanted = { firstRow: first.row, rows: SIDE, firstColumn: first.column, columns: SIDE };
      const weights = await this.#explorer.session.document.comparedWeights(id, wanted);
      return weights?.rows ? excerptOf(weights, first) : null;
    });
    const toWorst = () => this.#go({ row: noise.worstChannel, column: 0 });
    const worst = link(`${noise.worstChannel}, at ${decibels(noise.worstChannelSnrDb)}`, toWorst);
    return section("Weights", [
      rows([
        ["Signal to noise", noiseText(noise)],
        ["Worst channel", !noise.exact && worst],
        ["Scales", noise.fitted && "Fitted: one file has integers without them"],
      ]),
      failedRead(this.#excerpt),
      excerpt ? [this.#pictures(excerpt), this.#numbers(excerpt)] : nothing,
    ]);
  }

  #go(place: Place): void {
    this.#place = place;
    this.#explorer.redraw();
  }

  #pictures({ first, weights, pictures }: Excerpt) {
    const choose = (event: MouseEvent) => {
      const { clientWidth, clientHeight } = event.target as Element;
      const within = (offset: number, size: number, count: number) =>
        Math.min(Math.floor((Math.max(offset, 0) / size) * count), count - 1);
      this.#go({
        row: first.row + within(event.offsetY, clientHeight, weights.rows),
        column: first.column + within(event.offsetX, clientWidth, weights.columns),
      });
    };
    const span = (start: number, count: number, total: number) =>
      count === total
        ? `all ${exact(total)}`
        : `${exact(start)}–${exact(start + count - 1)} of ${exact(total)}`;
    return html`<div class="weight-pictures">
        ${pictures.map(
          ({ title, limit, paint }) => html`<figure>
            <canvas role="img" aria-label=${title} @click=${choose} ${ref(paint)}></canvas>
            <figcaption>${title} <span class="muted">±${brief(limit)}</span></figcaption>
          </figure>`,
        )}
      </div>
      <p class="muted">Output channels run down (${span(first.row, weights.rows, weights.totalRows)}), and
        their weights across (${span(first.column, weights.columns, weights.totalColumns)}), dequantised
        and with any normalisation folded in.</p>`;
  }

  #numbers({ first, weights }: Excerpt) {
    const row = this.#place.row - first.row;
    const column = this.#place.column - first.column;
    // The excerpt of the place before is still on show.
    if (row < 0 || row >= weights.rows || column < 0 || column >= weights.columns) return nothing;
    const start = column - (column % NUMBERS_SHOWN);
    const count = Math.min(NUMBERS_SHOWN, weights.columns - start);
    const line = (_: unknown, offset: number) => {
      const index = row * weights.columns + start + offset;
      const cell = (numbers: typeof weights.left) => html`<td>${brief(numbers[index])}</td>`;
      return html`<tr><th scope="row">${first.column + start + offset}</th>
        ${[weights.left, weights.right, weights.difference].map(cell)}</tr>`;
    };
    const step = (by: number, name: "previous" | "next") => {
      const to = this.#place.row + by;
      const isPossible = to >= 0 && to < weights.totalRows;
      const label = `${name === "next" ? "Next" : "Previous"} channel`;
      return html`<button class="tool" title=${label} aria-label=${label} aria-disabled=${!isPossible}
        @click=${() => isPossible && this.#go({ ...this.#place, row: to })}>${icon(name)}</button>`;
    };
    const goToColumn = (to: number) => this.#go({ ...this.#place, column: to });
    const ratio = weights.rowSnrDb[row] ?? 0;
    return html`<div class="pager spread">
        <span>Channel ${exact(this.#place.row)}: ${ratio >= EQUAL_DB ? "equal" : decibels(ratio)}</span>
        ${step(-1, "previous")}${step(1, "next")}
      </div>
      <table class="sides numbers">
        <tr><td></td><th scope="col">Left</th><th scope="col">Right</th><th scope="col">Difference</th></tr>
        ${Array.from({ length: count }, line)}
      </table>
      ${pager(first.column + start, NUMBERS_SHOWN, weights.totalColumns, goToColumn)}`;
  }
}
