import { canvasStyles } from "../../picture/styles.ts";
import controls from "./controls.css?inline";
import frame from "./frame.css?inline";
import panels from "./panels.css?inline";
import tables from "./tables.css?inline";
import theme from "./theme.css?inline";

let sheet: CSSStyleSheet | undefined;

/** One sheet for all viewers. A strict Content-Security-Policy forbids <style>, but not this. */
export function styleSheet(): CSSStyleSheet {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync([canvasStyles, theme, controls, frame, panels, tables].join("\n"));
  }
  return sheet;
}
