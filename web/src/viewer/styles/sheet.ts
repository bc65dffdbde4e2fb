import { colorOf } from "../../picture/palette.ts";
import { canvasStyles } from "../../picture/styles.ts";
import type { Theme } from "../../picture/types.ts";
import weights from "../../weights/weights.css?inline";
import controls from "./controls.css?inline";
import cover from "./cover.css?inline";
import dock from "./dock.css?inline";
import frame from "./frame.css?inline";
import panels from "./panels.css?inline";
import tables from "./tables.css?inline";
import theme from "./theme.css?inline";
import toolbar from "./toolbar.css?inline";

const PARTS = [theme, controls, frame, toolbar, cover, dock, panels, tables, weights];
const SHARED_COLORS = ["background", "surface", "text", "muted", "border", "accent"] as const;

function sharedColors(scheme: Theme): string {
  const variables = SHARED_COLORS.map(
    (name) => `--${name}: var(--netloupe-${name}, ${colorOf(name, scheme)});`,
  );
  return `.frame.${scheme} { ${variables.join(" ")} }`;
}

/** A sheet can serve only the document that made it. */
const sheets = new WeakMap<Document, CSSStyleSheet>();

/** One sheet for all viewers. A strict Content-Security-Policy forbids <style>, but not this. */
export function styleSheet(owner: Document): CSSStyleSheet {
  let sheet = sheets.get(owner);
  if (!sheet) {
    sheet = new (owner.defaultView ?? window).CSSStyleSheet();
    const colors = sharedColors("light") + sharedColors("dark");
    sheet.replaceSync([canvasStyles, colors, ...PARTS].join("\n"));
    sheets.set(owner, sheet);
  }
  return sheet;
}

const lateSheets = new WeakMap<ShadowRoot, Map<string, CSSStyleSheet>>();

/** For styles that arrive with code that is loaded later. */
export function adoptStyles(root: ShadowRoot, css: string): void {
  const own = lateSheets.get(root) ?? new Map<string, CSSStyleSheet>();
  lateSheets.set(root, own);
  if (root.adoptedStyleSheets.includes(own.get(css) as CSSStyleSheet)) return;
  const sheet = new (root.ownerDocument.defaultView ?? window).CSSStyleSheet();
  sheet.replaceSync(css);
  own.set(css, sheet);
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
}
