import { colorOf } from "../../picture/palette.ts";
import { canvasStyles } from "../../picture/styles.ts";
import type { Theme } from "../../picture/types.ts";
import controls from "./controls.css?inline";
import cover from "./cover.css?inline";
import dock from "./dock.css?inline";
import frame from "./frame.css?inline";
import theme from "./theme.css?inline";
import toolbar from "./toolbar.css?inline";

const SHARED_COLORS = ["background", "surface", "text", "muted", "border", "accent"] as const;

function sharedColors(scheme: Theme): string {
  const variables = SHARED_COLORS.map(
    (name) => `--${name}: var(--netloupe-${name}, ${colorOf(name, scheme)});`,
  );
  return `.frame.${scheme} { ${variables.join(" ")} }`;
}

const colors = sharedColors("light") + sharedColors("dark");
const styles = [[canvasStyles, colors, theme, controls, frame, toolbar, cover, dock].join("\n")];

/** For styles that arrive with code that is loaded later. A viewer takes them as it next redraws. */
export function addStyles(css: string): void {
  if (!styles.includes(css)) styles.push(css);
}

/** All viewers share the sheets, but a sheet can serve only the document that made it. */
const sheetsByDocument = new WeakMap<Document, CSSStyleSheet[]>();

/** A strict Content-Security-Policy forbids <style>, but not this. */
export function adoptStyles(root: ShadowRoot): void {
  const owner = root.ownerDocument;
  if (!owner.defaultView) return;
  const sheets = sheetsByDocument.get(owner) ?? [];
  sheetsByDocument.set(owner, sheets);
  for (const css of styles.slice(sheets.length)) {
    const sheet = new owner.defaultView.CSSStyleSheet();
    sheet.replaceSync(css);
    sheets.push(sheet);
  }
  const adopted = root.adoptedStyleSheets;
  if (sheets.every((sheet) => adopted.includes(sheet))) return;
  // The page may have added sheets of its own, which keep the last word.
  root.adoptedStyleSheets = [...sheets, ...adopted.filter((sheet) => !sheets.includes(sheet))];
}
