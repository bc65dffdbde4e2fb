// How to prepare an input, or read an output.
import { html, nothing } from "lit/html.js";
import type { Usage } from "#wasm/seam.js";
import { fold, rows } from "./components.ts";
import { pages } from "./paged.ts";

const notStated = html`<span class="muted">not stated</span>`;

function labelTable(labels: string[], first: number) {
  return rows(labels.map((label, offset) => [String(first + offset), html`<bdi>${label}</bdi>`]));
}

export function usageCard({ facts, labels }: Usage) {
  return [
    rows(facts.map(({ name, text }) => [name, text ?? notStated])),
    labels.length > 0 ? fold("All labels", pages(labels, labelTable)) : nothing,
  ];
}
