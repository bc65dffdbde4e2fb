// Peak activation memory, a chart of it over the layers, and the tensors that are alive at one.
import { html, nothing, svg } from "lit/html.js";
import type { MemoryReport, MemoryStep } from "../../core/types.ts";
import type { Explorer } from "../explorer.ts";
import { byteSize, exact } from "../format.ts";
import type { Latest } from "../latest.ts";
import { callout, failure, fold, link, type Panel, section } from "./components.ts";
import { figure, heatToggle, sizedValueRow } from "./figures.ts";
import { pagedList } from "./paged.ts";

const MOST_BARS = 150;
const CHART_HEIGHT = 100;
const STEP_KEYS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

const METHOD = html`<p class="muted">
  Layers run in the file's order. A tensor is alive from the layer that writes it to the last that
  reads it, and the graph's outputs to the end. Weights, scratch buffers and alignment are not
  counted, and no layer works in place, so a runtime may need somewhat more or less.</p>`;

function peakFigure({ peakBytes, peak, perImage }: MemoryReport) {
  const title = perImage ? "Peak, per image" : "Peak";
  if (peakBytes !== null) return figure(title, byteSize(peakBytes), `${exact(peakBytes)} bytes`);
  return figure(title, "unknown", peak?.bytes ? `at least ${byteSize(peak.bytes)}` : "");
}

export class MemoryPanel implements Panel {
  readonly title = "Memory";
  readonly #explorer: Explorer;
  readonly #report: Latest<MemoryReport>;

  constructor(explorer: Explorer) {
    this.#explorer = explorer;
    this.#report = explorer.latest();
  }

  render() {
    const explorer = this.#explorer;
    const { graph, selection, session, revision } = explorer;
    // Following a link to one of the tensors must not change the list.
    const node = selection?.kind === "value" ? this.#report.value?.listed?.node : selection?.id;
    const report = this.#report.ask([graph, node, revision], () =>
      session.document.memory({ graph, node, bars: MOST_BARS }),
    );
    if (!report) return failure(this.#report.error);
    const { plan, whyUnknown, peak, listed } = report;
    return html`
      <dl class="figures totals">
        ${peakFigure(report)}${plan.map(({ name, size }) => figure("Compiler's plan", size, name))}
      </dl>
      ${whyUnknown ? callout(`The peak is unknown, because ${whyUnknown}.`) : nothing}
      ${peak?.bytes && listed ? this.#chart(report, peak, listed) : nothing}
      ${peak ? heatToggle(explorer, "liveBytes", "Colour the graph by memory") : nothing}
      ${fold("How it is counted", METHOD)}
      ${peak && listed ? this.#alive(report, peak, listed) : nothing}`;
  }

  #show({ node }: MemoryStep) {
    const { graph } = this.#explorer;
    this.#explorer.select({ graph, kind: "node", id: node }, { keepPanel: true });
  }

  #chart({ chart, steps }: MemoryReport, peak: MemoryStep, listed: MemoryStep) {
    const current = Math.ceil(((listed.step + 1) * chart.length) / steps) - 1;
    const bar = (step: MemoryStep, index: number) => {
      const height = (CHART_HEIGHT * step.bytes) / peak.bytes;
      return svg`<g class=${index === current ? "current" : ""} @click=${() => this.#show(step)}>
        <title>${step.type} ${step.name}: ${byteSize(step.bytes)}</title>
        <rect x=${index} width="1" height=${CHART_HEIGHT} fill="transparent" />
        <rect x=${index + 0.06} y=${CHART_HEIGHT - height} width="0.88" height=${height} /></g>`;
    };
    const press = (event: KeyboardEvent) => {
      const by = STEP_KEYS[event.key];
      if (!by) return;
      event.preventDefault();
      const next = chart[current + by];
      if (next) this.#show(next);
    };
    return html`<div class="histogram memory-chart">
      <svg viewBox="0 0 ${chart.length} ${CHART_HEIGHT}" preserveAspectRatio="none" tabindex="0"
        role="slider" aria-label="Activation memory by layer" aria-valuemin="1" aria-valuemax=${steps}
        aria-valuenow=${listed.step + 1} aria-valuetext="${listed.type}, ${byteSize(listed.bytes)}"
        @keydown=${press}>${chart.map(bar)}</svg>
      <span>Layer 1</span><span>${exact(steps)}</span>
    </div>`;
  }

  #alive({ alive }: MemoryReport, peak: MemoryStep, listed: MemoryStep) {
    const isPeak = listed.step === peak.step;
    const heading = html`<div class="entry spread">
      <span>${link(listed.type, () => this.#show(listed))}
        <span class="muted">layer ${exact(listed.step + 1)}, ${byteSize(listed.bytes)}</span></span>
      ${isPeak ? nothing : html`<button class="button" @click=${() => this.#show(peak)}>Go to the peak</button>`}
    </div>`;
    const list = pagedList(alive, (value) => sizedValueRow(this.#explorer, value));
    return section(
      isPeak ? "Alive at the peak" : "Alive at this layer",
      [heading, list],
      alive.length,
    );
  }
}
