// A constant's statistics, image and elements.
import { html, nothing, svg } from "lit/html.js";
import type { TensorImage } from "#wasm/seam.js";
import type { Statistics, TensorInfo, ValueInfo } from "../../core/types.ts";
import { icon } from "../chrome/icons.ts";
import type { Explorer } from "../explorer.ts";
import { saveJob } from "../exports.ts";
import { byteSize, exact, plural, rounded, valueTitle } from "../format.ts";
import type { Latest } from "../latest.ts";
import { callout, failedRead, progressRow, section, segmented } from "./components.ts";
import { ElementGrid } from "./grid.ts";
import { tensorImage } from "./tensor-image.ts";

/** A larger tensor is scanned only on request, because its bytes may have to be downloaded. */
const SCAN_AT_ONCE_BYTES = 64 << 20;
const FORMS = { raw: "Raw", dequantized: "Dequantised" };

function histogram({ histogram: bins, minimum, maximum }: Statistics) {
  const tallest = Math.max(...bins);
  if (tallest <= 0 || minimum === maximum) return nothing;
  const bar = (count: number, index: number) => {
    // A bin of one outlier still shows.
    const height = count === 0 ? 0 : Math.max(2, (100 * count) / tallest);
    return svg`<rect x=${index + 0.08} y=${100 - height} width="0.84" height=${height}
      ><title>${exact(count)}</title></rect>`;
  };
  return html`<div class="histogram">
    <svg role="img" aria-label="Histogram from ${rounded(minimum)} to ${rounded(maximum)}"
      viewBox="0 0 ${bins.length} 100" preserveAspectRatio="none">${bins.map(bar)}</svg>
    <span>${rounded(minimum)}</span><span>${rounded(maximum)}</span>
  </div>`;
}

function figures(statistics: Statistics) {
  const figure = (name: string, text: string, alarming = false) =>
    html`<div class=${alarming ? "alarming" : ""}><dt>${name}</dt><dd>${text}</dd></div>`;
  return html`<dl class="figures">
    ${figure("Minimum", rounded(statistics.minimum))}
    ${figure("Maximum", rounded(statistics.maximum))}
    ${figure("Mean", rounded(statistics.mean))}
    ${figure("Deviation", rounded(statistics.deviation))}
    ${figure("Zeros", exact(statistics.zeros))}
    ${figure("NaN", exact(statistics.nans), statistics.nans > 0)}
    ${figure("Infinite", exact(statistics.infinities), statistics.infinities > 0)}
  </dl>`;
}

export class TensorView {
  readonly #explorer: Explorer;
  readonly #place: { graph: number; value: number };
  readonly #name: string;
  readonly #tensor: TensorInfo;
  readonly #statistics: Latest<Statistics>;
  readonly #image: Latest<TensorImage>;
  /** One grid serves both forms, and keeps its place, unless dequantising changes the shape. */
  readonly #grids: { raw: ElementGrid; dequantized: ElementGrid };
  #dequantize = false;
  #scan: boolean;
  /** What the statistics and the image are of. */
  #shown = "";

  constructor(explorer: Explorer, graph: number, value: ValueInfo, tensor: TensorInfo) {
    this.#explorer = explorer;
    this.#place = { graph, value: value.id };
    this.#name = valueTitle(value);
    this.#tensor = tensor;
    this.#statistics = explorer.latest();
    this.#image = explorer.latest();
    const grid = (dims: number[]) =>
      new ElementGrid(explorer, dims, (window) =>
        explorer.session.elements(graph, value.id, window),
      );
    const raw = grid(tensor.dims);
    const keepsShape = tensor.dims.join() === tensor.dequantizedDims.join();
    this.#grids = { raw, dequantized: keepsShape ? raw : grid(tensor.dequantizedDims) };
    this.#scan = tensor.storedBytes <= SCAN_AT_ONCE_BYTES;
  }

  /** Ends a scan that nobody is waiting for any more. */
  stop() {
    this.#setScan(false);
  }

  render() {
    const { count, storedBytes, encoding, unavailable, whyNotDequantized, dtype } = this.#tensor;
    const facts = [plural(count, "element"), byteSize(storedBytes), encoding].filter(Boolean);
    const size = html`<p class="muted">${facts.join(" · ")}</p>`;
    if (unavailable) return section("Data", [size, callout(`Can't show it: ${unavailable}.`)]);
    if (count === 0) return section("Data", size);
    const hasStatistics = dtype !== "string" && count > 1;
    this.#forgetOutdated();
    return [
      section("Data", [
        size,
        whyNotDequantized
          ? callout(`These are the stored numbers: ${whyNotDequantized}.`)
          : nothing,
        this.#controls(),
        this.#grid.sliceFields(),
        hasStatistics ? this.#renderStatistics() : nothing,
      ]),
      hasStatistics ? this.#renderImage() : nothing,
      section("Elements", this.#grid.render(this.#dequantize)),
    ];
  }

  get #grid() {
    return this.#dequantize ? this.#grids.dequantized : this.#grids.raw;
  }

  get #part() {
    return { ...this.#place, dequantize: this.#dequantize, slice: this.#grid.slice };
  }

  /** The sizes of the slice. */
  get #dims() {
    const { dims, dequantizedDims } = this.#tensor;
    return (this.#dequantize ? dequantizedDims : dims).slice(this.#grid.slice.length);
  }

  get #sliceBytes() {
    const { storedBytes, dims, dequantizedDims } = this.#tensor;
    const fixed = (this.#dequantize ? dequantizedDims : dims).slice(0, this.#grid.slice.length);
    return fixed.reduce((bytes, size) => bytes / size, storedBytes);
  }

  /** A scan takes a while, and meanwhile the last one's figures would be wrong. */
  #forgetOutdated() {
    const shown = JSON.stringify(this.#part);
    if (shown === this.#shown) return;
    this.#shown = shown;
    for (const job of [this.#statistics, this.#image]) {
      job.cancel();
      job.value = undefined;
    }
    this.#scan = this.#sliceBytes <= SCAN_AT_ONCE_BYTES;
  }

  #controls() {
    const choose = (form: string) => {
      this.#dequantize = form === "dequantized";
      this.#explorer.redraw();
    };
    const { slice } = this.#grid;
    const save = () =>
      saveJob(this.#explorer, { kind: "npy", ...this.#part }, [this.#name, ...slice].join("_"));
    const form = this.#dequantize ? "dequantized" : "raw";
    return html`<div class="controls">
      ${this.#tensor.canDequantize ? segmented("Form", FORMS, form, choose) : nothing}
      <button class="button" @click=${save}
        >${icon("export")}${slice.length > 0 ? "Save slice as .npy" : "Save .npy"}</button>
    </div>`;
  }

  #setScan(scan: boolean) {
    this.#scan = scan;
    if (!scan) for (const job of [this.#statistics, this.#image]) job.cancel();
    this.#explorer.redraw();
  }

  #renderStatistics() {
    const job = this.#statistics;
    const request = { kind: "statistics", ...this.#part } as const;
    if (this.#scan) job.ask(request, (options) => this.#explorer.report(request, options));
    if (job.value) return [figures(job.value), histogram(job.value)];
    if (job.error) return failedRead(job);
    if (job.pending) return progressRow("Scanning", job.progress, () => this.stop());
    return html`<button class="button" @click=${() => this.#setScan(true)}>
      Scan ${byteSize(this.#sliceBytes)}</button>`;
  }

  #renderImage() {
    if (!this.#statistics.value || this.#dims.filter((size) => size > 1).length < 2) return nothing;
    const job = this.#image;
    const request = { kind: "image", ...this.#part } as const;
    if (this.#scan) job.ask(request, (options) => this.#explorer.report(request, options));
    if (job.value) return section("Image", tensorImage(job.value));
    const progress = progressRow("Drawing", job.progress, () => this.stop());
    return job.pending ? section("Image", progress) : failedRead(job);
  }
}
