// The look of the picture. Font sizes are those that src/scene/font.h measures with.
import { FONTS } from "./fonts.ts";
import {
  type ColorName,
  type CustomColors,
  categoryColors,
  colorNames,
  colorOf,
  heatTints,
} from "./palette.ts";
import type { Theme } from "./types.ts";

/** Only what renderers outside browsers know too: no custom properties, no nesting. */
function drawingRules(scope: string, color: (name: ColorName) => string): string {
  const rules: Record<string, string> = {
    text: `font-family:${FONTS};font-size:10px;color:${color("text")};fill:currentColor;font-kerning:none`,
    ".nl-body": `fill:${color("surface")};stroke:currentColor`,
    ".nl-tint": "fill:currentColor;fill-opacity:.17",
    ".nl-band": `fill:${color("activation")};fill-opacity:.17`,
    ".is-neutral .nl-band": `fill:${color("neutral")}`,
    ".nl-title": "font-size:12px;font-weight:bold;text-anchor:middle",
    ".nl-summary": "font-size:10px;font-weight:normal",
    ".nl-strong": "font-weight:bold;text-anchor:middle",
    ".nl-detail": "text-anchor:middle",
    ".nl-cell": "text-anchor:end",
    ".nl-key": `fill:${color("muted")}`,
    ".nl-subgraph": "fill:currentColor;fill-opacity:.07;stroke:currentColor;stroke-opacity:.35",
    ".nl-mix": "stroke:currentColor;stroke-width:4",
    ".nl-members": "fill:currentColor;fill-opacity:.4",
    ".nl-members.differs": `fill:${color("warning")};fill-opacity:1`,
    ".nl-sign": `stroke:${color("text")};stroke-width:1.5;stroke-linecap:round`,
    ".nl-badge rect": `fill:${color("surface")}`,
    ".nl-badge text": `font-size:9px;font-weight:bold;text-anchor:middle;fill:${color("muted")}`,
    ".nl-badge.unusual rect": `fill:${color("text")}`,
    ".nl-badge.unusual text": `fill:${color("surface")}`,
    ".nl-note rect": "stroke:currentColor",
    ".nl-badge.nl-note text": `fill:${color("text")}`,
    ".nl-input .nl-body": "fill:currentColor",
    ".nl-input text": `fill:${color("surface")}`,
    ".nl-inner": "fill:none;stroke:currentColor",
    ".nl-captured .nl-body": "stroke-dasharray:4 3",
    ".nl-notice .nl-body": `fill:${color("background")};stroke:none`,
    ".auxiliary .nl-body": `fill:${color("background")};stroke-dasharray:3 2`,
    ".auxiliary .nl-tint": "fill-opacity:0",
    ".auxiliary text": `fill:${color("muted")}`,
    ".auxiliary .nl-title": "font-weight:normal",
    ".is-own .nl-body": "stroke-width:2",
    ".is-bad .nl-body": "stroke-width:2",
    ".nl-frame": `fill:${color("group")};fill-opacity:.045;stroke:${color("group")};stroke-opacity:.55`,
    ".nl-line": `fill:none;stroke:${color("edge")};stroke-width:1.2;stroke-linecap:round;stroke-linejoin:round`,
    ".nl-control": "stroke-dasharray:5 4",
    ".nl-order": "stroke-width:3;stroke-dasharray:.01 7",
    "text.nl-label": `fill:${color("muted")}`,
    ".nl-type": `font-weight:bold;font-style:normal;fill:${color("text")}`,
    ".nl-inferred": "font-style:italic",
  };
  for (const name of Object.keys(categoryColors) as ColorName[]) {
    rules[`.is-${name}`] = `color:${color(name)}`;
  }
  heatTints.forEach((tint, step) => {
    rules[`.is-heat${step}`] = `color:${color("heat")}`;
    rules[`.is-heat${step} .nl-band`] = `fill:${color("neutral")}`;
    rules[`.is-heat${step} .nl-tint`] = `fill-opacity:${tint}`;
  });
  return Object.entries(rules)
    .map(([selector, body]) => `${scope} ${selector}{${body}}\n`)
    .join("");
}

/** For an exported picture, whose root has the class netloupe-light or netloupe-dark. */
export function exportStyles(theme: Theme, colors: CustomColors = {}): string {
  return drawingRules(`.netloupe-${theme}`, (name) => colors[name] ?? colorOf(name, theme));
}

function themeRule(theme: Theme): string {
  const variables = colorNames.map(
    (name) => `--nl-${name}:var(--netloupe-${name},${colorOf(name, theme)})`,
  );
  return `.nl-canvas.nl-${theme}{${variables.join(";")}}`;
}

const heatBlockRules = heatTints.map(
  (tint, step) =>
    `.nl-blocks.is-heat${step}:not(.matched,.selected){fill-opacity:${tint + 0.2};stroke-opacity:${tint + 0.2}}`,
);

// The animation never plays. Chromium moves a layer that has one without sorting all the page's
// content into layers again, which would be most of the work of a frame.
export const canvasStyles = `${themeRule("light")}${themeRule("dark")}
${drawingRules(".nl-canvas", (name) => `var(--nl-${name})`)}${heatBlockRules.join("")}
.nl-canvas{position:relative;overflow:clip;contain:strict;background:var(--nl-background);outline:none;
-webkit-user-select:none;user-select:none;font:11px/1.3 ${FONTS};letter-spacing:normal;word-spacing:normal;text-transform:none;direction:ltr}
.nl-canvas:focus-visible::after{content:"";position:absolute;inset:0;border:2px solid var(--nl-accent);pointer-events:none}
.nl-surface{position:absolute;inset:0;cursor:grab;touch-action:none}
.nl-passive .nl-surface{touch-action:pan-x pan-y}
.nl-surface.nl-pointing{cursor:pointer}
.nl-tile{position:absolute;left:0;top:0;transform-origin:0 0;will-change:transform;pointer-events:none}
.nl-tile,.nl-window{animation:nl-movable 1s paused infinite}
@keyframes nl-movable{to{transform:none}}
.nl-canvas .nl-tile>svg{position:absolute;width:1px;height:1px;overflow:visible;text-rendering:geometricPrecision}
.nl-box:not(.nl-notice){pointer-events:auto;cursor:pointer}
.nl-box:hover>.nl-body{stroke-width:2}
.nl-canvas .nl-ring{fill:none;stroke:var(--nl-accent);stroke-width:2.5}
.nl-canvas .matched>.nl-ring{stroke:var(--nl-match);stroke-width:6}
.nl-focus{display:none;fill:none;stroke:var(--nl-text);stroke-width:2;stroke-dasharray:5 3}
.nl-walking:focus .nl-focus{display:inline}
.nl-row{fill:var(--nl-accent);fill-opacity:.2;stroke:var(--nl-accent)}
.nl-row.matched{fill:var(--nl-match);stroke:var(--nl-match)}
.nl-canvas .nl-line.nl-hover{stroke:var(--nl-text);stroke-width:2}
.nl-canvas .nl-line.selected{stroke:var(--nl-accent);stroke-width:2.4}
.nl-canvas .nl-line.matched{stroke:var(--nl-match);stroke-width:3}
.nl-canvas text.nl-label.selected{fill:var(--nl-accent)}
.nl-canvas text.nl-label.matched{fill:var(--nl-text)}
.nl-canvas .dimmed{fill-opacity:.25;stroke-opacity:.25}
.nl-canvas .nl-box.dimmed path{fill-opacity:.04}
.nl-canvas .nl-blocks.dimmed{fill-opacity:.14}
.nl-canvas .nl-strokes{stroke-width:.8;vector-effect:non-scaling-stroke}
.nl-blocks{fill:currentColor;fill-opacity:.72;stroke:currentColor;stroke-width:.8;vector-effect:non-scaling-stroke}
.nl-blocks.is-neutral,.nl-blocks.is-terminal{stroke-opacity:.6;fill-opacity:.4}
.nl-blocks.matched{stroke:var(--nl-match);stroke-width:4;stroke-linejoin:round}
.nl-blocks.selected{stroke:var(--nl-accent);stroke-width:5;stroke-linejoin:round}
.nl-minimap,.nl-legend{position:absolute;bottom:12px;border:1px solid var(--nl-border);border-radius:8px;background:var(--nl-surface);color:var(--nl-text)}
.nl-minimap{right:12px;padding:6px;cursor:pointer;touch-action:none;overflow:hidden;will-change:transform}
.nl-passive .nl-minimap{touch-action:pan-x pan-y}
.nl-canvas .nl-minimap svg{display:block;overflow:visible;pointer-events:none;width:100%;height:100%}
.nl-minimap .nl-strokes{stroke-opacity:.5}
.nl-minimap .nl-blocks:not(.matched,.selected){stroke-width:.3}
.nl-window{position:absolute;left:6px;top:6px;border-radius:2px;outline:1.5px solid var(--nl-accent);background:color-mix(in srgb,var(--nl-accent) 12%,transparent);will-change:transform;pointer-events:none}
.nl-legend{left:12px;padding:10px 10px 4px;max-width:50%;overflow:hidden;pointer-events:none}
.nl-canvas .nl-legend svg{display:block}
.nl-aside{visibility:hidden}
.nl-canvas [hidden]{display:none}
.nl-live-region{position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%)}
`;
