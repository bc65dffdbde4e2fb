// A tensor's elements as a grid that holds only what is in view. Columns run along the last axis
// that is longer than one, and rows along all the axes before it that the slice leaves free.
import { ref } from "lit/directives/ref.js";
import { html, nothing } from "lit/html.js";
import type { TensorWindow } from "../../core/types.ts";
import type { Explorer } from "../explorer.ts";
import type { Latest } from "../latest.ts";
import { failedRead, typedText } from "./components.ts";

const ROWS_IN_VIEW = 10;
const ROW_HEIGHT = 22;
const CHARACTER_WIDTH = 7;
const SCROLLBAR = 12;
const WIDEST_CELL = 24;
/** Browsers cap an element's size, so past this a pixel of scrolling stands for more. */
const LONGEST_SCROLL = 4_000_000;

const product = (sizes: number[]) => sizes.reduce((all, size) => all * size, 1);
const clamp = (value: number, last: number) => Math.max(0, Math.min(Math.round(value) || 0, last));

function unravel(flat: number, dims: number[]): number[] {
  return dims.map((size, axis) => Math.floor(flat / product(dims.slice(axis + 1))) % size);
}

/** One direction of the grid: which of its cells are in view. */
class Track {
  first = 0;
  count = 1;
  inView = 1;
  cellSize = ROW_HEIGHT;

  get hidden() {
    return Math.max(0, this.count - this.inView);
  }
  get shown() {
    return Math.min(this.count, this.inView);
  }
  get scrollLength() {
    return Math.min(this.hidden * this.cellSize, LONGEST_SCROLL);
  }
  get scrollPosition() {
    return this.hidden && (this.first / this.hidden) * this.scrollLength;
  }
  moveTo(first: number) {
    this.first = clamp(first, this.hidden);
  }
  follow(position: number) {
    // Where a pixel stands for many cells, rounding must not undo a move by the keyboard.
    if (Math.abs(position - this.scrollPosition) < 1) return;
    this.moveTo((position / this.scrollLength) * this.hidden);
  }
}

interface Cells {
  labels: string[];
  column: number;
  rows: string[][];
}

export class ElementGrid {
  readonly #explorer: Explorer;
  readonly #read: (window: TensorWindow) => Promise<string[][]>;
  readonly #cells: Latest<Cells>;
  readonly #rowDims: number[];
  readonly #down = new Track();
  readonly #across = new Track();
  #slice: number[] = [];
  /** In characters, raw and dequantised. It only grows, so that columns don't jitter. */
  readonly #widest = [3, 3];
  #scroller: HTMLElement | undefined;
  #width = 300;
  readonly #resizes = new ResizeObserver(([entry]) => {
    this.#width = entry?.borderBoxSize[0]?.inlineSize || this.#width;
    this.#explorer.redraw();
  });

  constructor(
    explorer: Explorer,
    dims: number[],
    read: (window: TensorWindow) => Promise<string[][]>,
  ) {
    this.#explorer = explorer;
    this.#read = read;
    this.#cells = explorer.latest();
    const columnAxis = dims.findLastIndex((size) => size > 1);
    // A vector reads better downwards.
    const isVector = dims.filter((size) => size > 1).length <= 1;
    this.#rowDims = isVector ? [product(dims)] : dims.slice(0, columnAxis);
    this.#across.count = product(dims) / product(this.#rowDims);
    this.#down.inView = ROWS_IN_VIEW;
  }

  /** The indexes that the user fixed on the leading axes. */
  get slice(): number[] {
    return [...this.#slice];
  }

  render(dequantize: boolean) {
    const [down, across] = [this.#down, this.#across];
    const labelWidth = (this.#rowDims.join().length + 2) * CHARACTER_WIDTH;
    across.cellSize =
      (Math.min(this.#widest[+dequantize] ?? 0, WIDEST_CELL) + 1.5) * CHARACTER_WIDTH;
    across.inView = Math.max(
      1,
      Math.floor((this.#width - labelWidth - SCROLLBAR) / across.cellSize),
    );
    down.count = product(this.#rowDims.slice(this.#slice.length));
    for (const track of [down, across]) track.moveTo(track.first);

    const cells = this.#fetch(dequantize);
    if (this.#cells.error) return failedRead(this.#cells);
    const rows = cells?.rows.map((row) => row.slice(0, across.shown));
    const header = rows?.[0]?.map((_, index) => html`<th>${(cells?.column ?? 0) + index}</th>`);
    const body = rows?.map(
      (row, index) => html`<tr><th scope="row">${cells?.labels[index]}</th>
        ${row.map((text) => html`<td title=${text}>${text}</td>`)}</tr>`,
    );
    const height = (down.shown + (across.count > 1 ? 1 : 0)) * ROW_HEIGHT;
    // Setting the style object, unlike the attribute, passes a strict Content-Security-Policy.
    return html`${this.#jumpFields()}
      <div class="grid" tabindex="0" role="group" aria-label="Elements" ${ref(this.#attach)}
        .style=${`--height:${height}px;--label:${labelWidth}px;--scrollbar:${across.hidden && SCROLLBAR}px`}
        @scroll=${this.#onScroll} @keydown=${this.#onKey}>
        <div class="grid-extent"
          .style=${`--down:${down.scrollLength}px;--across:${across.scrollLength}px`}>
          <table>
            <colgroup><col /></colgroup>
            ${across.count > 1 ? html`<thead><tr><td></td>${header}</tr></thead>` : nothing}
            <tbody>${body}</tbody>
          </table>
        </div>
      </div>`;
  }

  #fetch(dequantize: boolean) {
    const dims = this.#rowDims;
    const sliceStart = this.#slice.reduce(
      (row, index, axis) => row + index * product(dims.slice(axis + 1)),
      0,
    );
    const row = sliceStart + this.#down.first;
    const { first: column, count: stride, shown: columns } = this.#across;
    const first = row * stride + column;
    const window = { first, rows: this.#down.shown, columns, stride, dequantize };
    return this.#cells.ask(window, async () => {
      const rows = await this.#read(window);
      const lengths = [...rows.flat(), String(column + columns)].map((text) => text.length);
      this.#widest[+dequantize] = Math.max(this.#widest[+dequantize] ?? 0, ...lengths);
      return { rows, column, labels: rows.map((_, index) => unravel(row + index, dims).join()) };
    });
  }

  /** These apply to the statistics, the image and the saved file too, so they stand above those. */
  sliceFields() {
    if (this.#across.count <= 1) return nothing;
    const axisField = (size: number, axis: number) =>
      size === 1
        ? nothing
        : this.#field(`Index on axis ${axis}`, size, this.#slice[axis], (text) =>
            this.#fix(axis, text),
          );
    return html`<div class="slice"><span>Slice</span>${this.#rowDims.map(axisField)}</div>`;
  }

  #jumpFields() {
    const jump = (label: string, track: Track) =>
      track.hidden < 100
        ? nothing
        : html`<label>${label}${this.#field(label, track.count, "", (text) => track.moveTo(Number(text)))}</label>`;
    const isVector = this.#across.count <= 1;
    return html`<div class="slice">
      ${isVector ? jump("From row", this.#down) : jump("From column", this.#across)}
    </div>`;
  }

  #field(label: string, size: number, value: unknown, set: (text: string) => void) {
    const input = (event: Event) => {
      set(typedText(event));
      this.#showPosition();
    };
    return html`<input type="number" min="0" max=${size - 1} placeholder=":" aria-label=${label}
      title="${label}: 0 to ${size - 1}" .value=${String(value ?? "")} @input=${input} />`;
  }

  /** Fixing an axis fixes those before it too, and freeing one frees those after it. */
  #fix(axis: number, text: string) {
    const slice = this.#slice;
    if (text === "") {
      slice.length = Math.min(slice.length, axis);
    } else {
      while (slice.length < axis) slice.push(0);
      slice[axis] = clamp(Number(text), (this.#rowDims[axis] ?? 1) - 1);
    }
    this.#down.first = 0;
  }

  #showPosition() {
    this.#scroller?.scrollTo(this.#across.scrollPosition, this.#down.scrollPosition);
    this.#explorer.redraw();
  }

  readonly #attach = (element?: Element) => {
    this.#scroller = element as HTMLElement | undefined;
    this.#resizes.disconnect();
    if (!element) return;
    this.#resizes.observe(element);
    for (const track of [this.#down, this.#across]) track.first = 0;
  };

  readonly #onScroll = () => {
    this.#down.follow(this.#scroller?.scrollTop ?? 0);
    this.#across.follow(this.#scroller?.scrollLeft ?? 0);
    this.#explorer.redraw();
  };

  readonly #onKey = (event: KeyboardEvent) => {
    const moves: Record<string, [Track, number]> = {
      ArrowUp: [this.#down, -1],
      ArrowDown: [this.#down, 1],
      ArrowLeft: [this.#across, -1],
      ArrowRight: [this.#across, 1],
      PageUp: [this.#down, -ROWS_IN_VIEW],
      PageDown: [this.#down, ROWS_IN_VIEW],
      Home: [this.#down, -this.#down.count],
      End: [this.#down, this.#down.count],
    };
    const [track, cells = 0] = moves[event.key] ?? [];
    if (!track) return;
    event.preventDefault();
    track.moveTo(track.first + cells);
    this.#showPosition();
  };
}
