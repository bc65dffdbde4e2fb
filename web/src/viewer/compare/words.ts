// How a comparison's verdicts and figures read in the panel.
import { html } from "lit/html.js";
import type { ComparisonRow, Verdict, WeightNoise } from "#wasm/seam.js";

const VERDICTS: Record<Verdict, string> = {
  identical: "identical",
  equivalent: "equivalent",
  changed: "changed",
  onlyLeft: "only left",
  onlyRight: "only right",
};

export function verdictTag({ verdict, computes }: ComparisonRow) {
  const isLayoutOnly = !computes && verdict.startsWith("only");
  return html`<span class="tag verdict-tag" data-verdict=${isLayoutOnly ? "layout" : verdict}
    >${VERDICTS[verdict]}</span>`;
}

export const decibels = (ratio: number) => `${ratio.toFixed(1).replace("-", "−")} dB`;

export function noiseText({ exact, snrDb }: WeightNoise): string {
  return exact ? "equal" : decibels(snrDb);
}
