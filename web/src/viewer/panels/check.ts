// The weight check.
import { html, nothing } from "lit/html.js";
import type { Finding, WeightReport } from "../../core/types.ts";
import { icon } from "../chrome/icons.ts";
import type { Explorer } from "../explorer.ts";
import { byteSize, plural } from "../format.ts";
import type { Latest } from "../latest.ts";
import { breakable, failure, link, listSection, type Panel, progressRow } from "./components.ts";

const PROBLEMS: Record<Finding["problem"], string> = {
  nan: "NaN",
  infinity: "Infinity",
  zeros: "All zeros",
  saturated: "Saturated",
  scale: "Bad scale",
  unreadable: "Unreadable",
  structure: "Broken",
  missing: "Missing",
  skipped: "Not checked",
  overflow: "Overflows float16",
  denormal: "Denormal",
  budget: "Over budget",
  unsupported: "Unsupported",
};

export class CheckPanel implements Panel {
  readonly title = "Weight check";
  readonly #explorer: Explorer;
  readonly #report: Latest<WeightReport>;
  #wanted = true;

  constructor(explorer: Explorer) {
    this.#explorer = explorer;
    this.#report = explorer.latest();
  }

  render() {
    const job = this.#report;
    if (this.#wanted)
      job.ask("check", (options) => this.#explorer.report({ kind: "check" }, options));
    if (job.value) return this.#results(job.value);
    return html`<p class="muted">Scans every weight for NaN, infinity, all zeros, saturated
        quantised values and bad scales, and the graph for what no runtime would load.</p>
      ${failure(job.error)}
      ${
        job.pending
          ? progressRow("Checking weights", job.progress, () => this.#restart(false))
          : html`<button class="button" @click=${() => this.#restart(true)}>Check weights</button>`
      }`;
  }

  #restart(wanted: boolean) {
    this.#wanted = wanted;
    this.#report.cancel();
    this.#explorer.redraw();
  }

  #results({ tensors, bytes, skipped, findings }: WeightReport) {
    const clean = findings.length === 0 && tensors > 0;
    const verdict =
      findings.length > 0 ? plural(findings.length, "finding") : "No weights to check";
    const skippedNote = `Skipped ${plural(skipped, "tensor")} whose data is absent or can't be decoded.`;
    return html`<div class="verdict ${clean ? "clean" : ""}" role="status">
        ${icon(clean ? "check" : "warning")}
        <div>
          <strong>${clean ? "No problems found" : verdict}</strong>
          <p class="muted">Scanned ${plural(tensors, "tensor")}, ${byteSize(bytes)}.
            ${skipped > 0 ? skippedNote : nothing}</p>
        </div>
      </div>
      ${listSection("Findings", findings, (finding) => this.#finding(finding))}`;
  }

  #finding({ graph, value, node, name, problem, message }: Finding) {
    const explorer = this.#explorer;
    const showNode = (id: number) =>
      link("Show node", () => explorer.select({ graph, kind: "node", id }, { keepPanel: true }));
    const showValue = () => explorer.select({ graph, kind: "value", id: value });
    return html`<div class="entry">
        ${value < 0 ? breakable(name) : link(name || `#${value}`, showValue)}
        <span class="tag alarming">${PROBLEMS[problem]}</span>
      </div>
      <p class="muted sentence">${message}</p>
      ${node === null ? nothing : showNode(node)}`;
  }
}
