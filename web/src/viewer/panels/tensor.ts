// A constant's statistics and elements.
import { html, nothing, svg } from "lit/html.js";
import type { Statistics, TensorInfo, ValueInfo } from "../../core/types.ts";
import { icon } from "../chrome/icons.ts";
import type { Explorer } from "../explorer.ts";
import { saveJob } from "../exports.ts";
import { byteSize, exact, plural, rounded, valueTitle } from "../format.ts";
import type { Latest } from "../latest.ts";
import { ElementGrid } from "./grid.ts";
import { callout, progressRow, section, segmented } from "./parts.ts";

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
  readonly #grid: ElementGrid;
  #dequantize = false;
  #scan: boolean;

  constructor(explorer: Explorer, graph: number, value: ValueInfo, tensor: TensorInfo) {
    this.#explorer = explorer;
    this.#place = { graph, value: value.id };
    this.#name = valueTitle(value);
    this.#tensor = tensor;
    this.#statistics = explorer.latest();
    this.#grid = new ElementGrid(explorer, tensor, (window) =>
      explorer.session.elements(graph, value.id, window),
    );
    this.#scan = tensor.storedBytes <= SCAN_AT_ONCE_BYTES;
  }

  /** Ends a scan that nobody is waiting for any more. */
  stop() {
    this.#setScan(false);
  }

  render() {
    const { count, storedBytes, encoding, unavailable, canDequantize, dtype } = this.#tensor;
    const facts = [plural(count, "element"), byteSize(storedBytes), encoding].filter(Boolean);
    const size = html`<p class="muted">${facts.join(" · ")}</p>`;
    if (unavailable) return section("Data", [size, callout(`Can't show it: ${unavailable}.`)]);
    if (count === 0) return section("Data", size);
    const dequantize = this.#dequantize;
    const hasStatistics = dtype !== "string" && count > 1;
    const choose = (form: string) => {
      this.#dequantize = form === "dequantized";
      this.#statistics.value = undefined;
      this.#explorer.redraw();
    };
    const save = () =>
      saveJob(this.#explorer, { kind: "npy", ...this.#place, dequantize }, this.#name);
    const controls = html`<div class="controls">
      ${canDequantize ? segmented("Form", FORMS, dequantize ? "dequantized" : "raw", choose) : nothing}
      <button class="button" @click=${save}>${icon("export")}Save .npy</button>
    </div>`;
    return [
      section("Data", [size, controls, hasStatistics ? this.#renderStatistics() : nothing]),
      section("Elements", this.#grid.render(dequantize)),
    ];
  }

  #setScan(scan: boolean) {
    this.#scan = scan;
    if (!scan) this.#statistics.cancel();
    this.#explorer.redraw();
  }

  #renderStatistics() {
    const job = this.#statistics;
    const request = { kind: "statistics", ...this.#place, dequantize: this.#dequantize } as const;
    if (this.#scan) job.ask(request, (options) => this.#explorer.report(request, options));
    if (job.value) return [figures(job.value), histogram(job.value)];
    if (job.error) return callout(job.error);
    if (job.pending) return progressRow("Scanning", job.progress, () => this.stop());
    return html`<button class="button" @click=${() => this.#setScan(true)}>
      Scan ${byteSize(this.#tensor.storedBytes)}</button>`;
  }
}
