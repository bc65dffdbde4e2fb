import { html, nothing } from "lit/html.js";
import type { Quantization } from "../../core/types.ts";
import { exact } from "../format.ts";
import { fold } from "./components.ts";
import { pages } from "./paged.ts";

const sliceCount = ({ scale, zeroPoint }: Quantization) => Math.max(scale.length, zeroPoint.length);

/** One number if all slices share it, else the symbol for each slice's own. */
function term(numbers: Quantization["scale"], symbol: string): string {
  const [first = 0] = numbers;
  return numbers.every((number) => number === first) ? String(first) : `${symbol}[i]`;
}

function formulaText(quantization: Quantization): string {
  const zero = term(quantization.zeroPoint, "zero");
  const shift = zero.startsWith("-") ? `+ ${zero.slice(1)}` : `− ${zero}`;
  return `${term(quantization.scale, "scale")} × ${zero === "0" ? "q" : `(q ${shift})`}`;
}

/** How a stored integer q becomes a real number. */
export function formula(quantization: Quantization | null) {
  if (!quantization) return nothing;
  const { scale, axis, scheme } = quantization;
  const slices = sliceCount(quantization);
  const along = axis === null ? "" : ` along axis ${axis}`;
  const remarks = [slices > 1 ? `${exact(slices)} slices${along}` : "", scheme].filter(Boolean);
  return html`<div class="formula">
    ${scale.length > 0 ? html`<code>real = ${formulaText(quantization)}</code>` : nothing}
    <span class="muted">${remarks.join(", ")}</span>
  </div>`;
}

export function sliceTable(quantization: Quantization) {
  const count = sliceCount(quantization);
  if (count <= 1) return nothing;
  const { scale, zeroPoint } = quantization;
  const at = (numbers: typeof scale, index: number) => numbers[numbers.length === 1 ? 0 : index];
  const table = (page: unknown[], first: number) => html`<table>
    <thead><tr><th>i</th><th class="number">scale</th><th class="number">zero</th></tr></thead>
    <tbody>${page.map(
      (_, offset) => html`<tr>
        <td>${first + offset}</td>
        <td class="number">${at(scale, first + offset)}</td>
        <td class="number">${at(zeroPoint, first + offset) ?? 0}</td>
      </tr>`,
    )}</tbody>
  </table>`;
  return fold("Scale of each slice", pages(scale.length === count ? scale : zeroPoint, table, 16));
}
