// The sums of a model's columns, as a row of figures.
import { html, nothing } from "lit/html.js";
import type { ColumnInfo, LayerCell, LayerTable } from "#wasm/seam.js";
import { plural } from "../format.ts";

/** A sum of nothing but zeros and unknowns says nothing. */
export function isUnknown({ amount, unknown }: LayerCell): boolean {
  return unknown > 0 && !amount;
}

function totalView(column: ColumnInfo | undefined, cell: LayerCell) {
  if (!column?.numeric) return nothing;
  return html`<div title=${column.title}><dt>${column.brief}</dt><dd>
    <strong>${isUnknown(cell) ? "?" : cell.text || "–"}</strong>
    <small>${cell.unknown > 0 ? `lacks ${plural(cell.unknown, "node")}` : cell.detail}</small>
  </dd></div>`;
}

/** Of the first `count` columns, or of all. */
export function totalsView({ columns, totals }: LayerTable, count?: number) {
  const figures = totals.cells
    .slice(0, count)
    .map((cell, index) => totalView(columns[index], cell));
  return html`<dl class="figures totals">${figures}</dl>`;
}
