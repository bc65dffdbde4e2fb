// Says what the colours mean while an overlay replaces those of the categories. It needs no DOM.
import type { Size } from "./camera.ts";
import { heatTints } from "./palette.ts";
import type { Legend, Overlay } from "./types.ts";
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
  scale: Legend | null,
  overlay: Overlay | null,
  inset = 0,
): Size & { markup: string } {
  const annotations = typeof overlay === "string" ? null : overlay;
  const keys = annotations?.legend ?? [];
  const legend = { markup: "", width: 0, height: 0 };

  /** Ends the row. */
  function addText(x: number, text: string, weight?: string): void {
    const at = { x: inset + x, y: inset + legend.height + SWATCH.height - 1 };
    legend.markup += tag("text", { ...at, "font-weight": weight }, escaped(text));
    legend.width = Math.max(legend.width, Math.ceil(x + roomFor(text)));
    legend.height += ROW_HEIGHT;
  }

  function addSwatch(x: number, paint: Record<string, string | number>): void {
    legend.markup += tag("rect", { x: inset + x, y: inset + legend.height, ...SWATCH, ...paint });
  }

  const title = scale?.title ?? (keys.length > 0 && annotations?.title);
  if (title) addText(0, String(title), "bold");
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
  for (const { color, label } of keys) {
    addSwatch(0, { color, fill: "currentColor" });
    addText(SWATCH_PITCH + 4, String(label));
  }
  return legend;
}
