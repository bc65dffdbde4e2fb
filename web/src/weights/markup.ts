// The treemap of a file of weights as SVG, for the screen and for exports. It needs no DOM.
import type { TreemapCell } from "#wasm/seam.js";
import { heatTints } from "../picture/palette.ts";
import { classes, escaped, tag } from "../picture/xml.ts";

/** Only the core can measure text, so these labels get ample room. */
const LETTER_WIDTH = 5.6;
const LEAST_LETTERS = 10;
const TYPE_TINT = 0.5;

/** The end of a name tells most, so that is what stays. */
export function fitted(text: string, width: number): string {
  const letters = [...text];
  const room = Math.floor(width / (/[^\0-\u2e7f]/.test(text) ? 10 : LETTER_WIDTH));
  if (letters.length <= room) return text;
  return room >= LEAST_LETTERS ? `…${letters.slice(3 - room).join("")}` : "";
}

export function paintOf(paint: string) {
  const heat = heatTints[Number(paint.replace("heat", ""))];
  return { class: `is-${paint}`, fill: "currentColor", "fill-opacity": heat ?? TYPE_TINT };
}

function cellMarkup({ id, value, x, y, width, height, label, tip, paint, matched }: TreemapCell) {
  const gap = paint && Math.min(width, height) > 3 ? 1 : 0;
  const area = { x: x + gap / 2, y: y + gap / 2, width: width - gap, height: height - gap };
  const rect = tag("rect", { ...area, ...(paint ? paintOf(paint) : { class: "nl-frame" }) });
  const name = height >= 14 ? fitted(label.replace(/\.weight$/, ""), width - 6) : "";
  const weight = paint ? undefined : "bold";
  const text = name && tag("text", { x: x + 3, y: y + 11, "font-weight": weight }, escaped(name));
  const marks = { "data-module": id, "data-value": value ?? undefined };
  return tag(
    "g",
    { ...marks, class: classes(matched && "matched") },
    tag("title", {}, escaped(tip)) + rect + text,
  );
}

export function treemapMarkup(cells: TreemapCell[]): string {
  return cells.map(cellMarkup).join("\n");
}
