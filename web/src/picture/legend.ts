// Says what the colours mean while an overlay replaces those of the categories.
import { html } from "./dom.ts";
import { heatTints } from "./palette.ts";
import type { Legend, Overlay } from "./types.ts";

function swatch(style: Partial<CSSStyleDeclaration>): HTMLElement {
  const element = html("i", "");
  Object.assign(element.style, style);
  return element;
}

export function drawLegend(element: HTMLElement, scale: Legend | null, overlay: Overlay | null) {
  const rows: HTMLElement[] = [];
  const annotations = typeof overlay === "string" ? null : overlay;
  const keys = annotations?.legend ?? [];
  const title = scale?.title ?? (keys.length > 0 && annotations?.title);
  if (title) rows.push(html("b", "", title));
  if (scale) {
    const steps = heatTints.map((tint) => swatch({ opacity: String(tint) }));
    rows.push(html("div", "", scale.low, html("div", "nl-steps", ...steps), scale.high));
  }
  for (const { color, label } of keys) {
    rows.push(html("div", "", swatch({ backgroundColor: color }), label));
  }
  element.replaceChildren(...rows);
  element.hidden = rows.length === 0;
}
