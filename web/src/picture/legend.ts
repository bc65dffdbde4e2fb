// Says what the colours mean while an overlay replaces those of the categories. It needs no DOM.
import type { Size } from "./camera.ts";
import { heatTints } from "./palette.ts";
import type { SceneInfo } from "./types.ts";
import { escaped, tag } from "./xml.ts";

const ROW_HEIGHT = 16;
const SWATCH = { width: 20, height: 10, rx: 2 };
const SWATCH_PITCH = 22;
/** Only the core can measure text, so a legend's gets ample room. */
const LETTER_WIDTH = 6.5;

function roomFor(text: string): number {
  return new TextEncoder().encode(text).length * LETTER_WIDTH;
}

/** With its corner at (inset, inset). It has no size if there is nothing to explain. */
export function legendMarkup(
  { legend: scale, colorKey }: SceneInfo,
  inset = 0,
): Size & { markup: string } {
  const legend = { markup: "", width: 0, height: 0 };

  /** Ends the row. */
  function addText(x: number, text: string, weight?: string): void {
    const at = { x: inset + x, y: inset + legend.height + SWATCH.height - 1 };
    legend.markup += tag("text", { ...at, "font-weight": weight }, escaped(text));
    legend.width = Math.max(legend.width, Math.ceil(x + roomFor(text)));
    legend.height += ROW_HEIGHT;
  }

  function addSwatch(x: number, paint: Record<string, string | number | undefined>): void {
    legend.markup += tag("rect", { x: inset + x, y: inset + legend.height, ...SWATCH, ...paint });
  }

  const title = scale?.title ?? colorKey?.title;
  if (title) addText(0, title, "bold");
  if (scale) {
    for (const [step, tint] of heatTints.entries()) {
      addSwatch(step * SWATCH_PITCH, {
        class: "is-heat0",
        fill: "currentColor",
        "fill-opacity": tint,
      });
    }
    legend.height += SWATCH.height + 3;
    const right = Math.max(heatTints.length * SWATCH_PITCH - 2, roomFor(scale.low + scale.high));
    const at = { x: inset + right, y: inset + legend.height + SWATCH.height - 1 };
    legend.markup += tag("text", { class: "nl-cell", ...at }, escaped(scale.high));
    legend.width = Math.max(legend.width, Math.ceil(right));
    addText(0, scale.low);
  }
  for (const { paint, color, label } of colorKey?.entries ?? []) {
    addSwatch(0, { class: `is-${paint}`, color, fill: "currentColor" });
    addText(SWATCH_PITCH + 4, label);
  }
  return legend;
}
