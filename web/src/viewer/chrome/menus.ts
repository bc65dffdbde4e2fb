import { html } from "lit/html.js";
import { roleInReport } from "../../report/contents.ts";
import type { ExportFormat } from "../api.ts";
import { DETAILS, type Detail, toggleDetail } from "../attributes.ts";
import { saveExport, saveReport } from "../exports.ts";
import { openFiles } from "../opening.ts";
import { segmented } from "../panels/components.ts";
import { toSource } from "../sources.ts";
import type { Viewer } from "../viewer.ts";

const EXPORTS: Record<ExportFormat, string> = {
  svg: "Export SVG",
  png: "Export PNG",
  json: "Export JSON",
  csv: "Export layers as CSV",
};

export function fileMenu(viewer: Viewer) {
  const { explorer } = viewer;
  const item = (text: string, action: () => void) => {
    const choose = () => {
      viewer.showMenu(null);
      action();
    };
    return html`<button class="item" @click=${choose}>${text}</button>`;
  };
  const openUrl = (event: SubmitEvent) => {
    event.preventDefault();
    const url = String(new FormData(event.target as HTMLFormElement).get("url"));
    viewer.showMenu(null);
    openFiles(viewer, [toSource(url.trim())]);
  };
  const exports = (Object.keys(EXPORTS) as ExportFormat[]).map((format) =>
    item(EXPORTS[format], () => explorer && saveExport(explorer, format)),
  );
  const { src = [], compare = [] } = viewer.state.model?.sources ?? {};
  // A model that came in a report has no files to make another one of.
  const reports = [...src, ...compare].some(roleInReport)
    ? []
    : [
        item("Export report", () => explorer && saveReport(explorer, false)),
        item("Export report with weights", () => explorer && saveReport(explorer, true)),
      ];
  return html`
    ${item("Open files…", () => viewer.chooseModel("files"))}
    ${item("Open folder…", () => viewer.chooseModel("folder"))}
    <form class="field" @submit=${openUrl}>
      <input type="url" name="url" required aria-label="Model URL" placeholder="https://…" />
      <button class="button">Open</button>
    </form>
    <hr />
    ${item("Compare with…", () => viewer.addFiles("compare"))}
    ${item("Add companion file…", () => viewer.addFiles("companions"))}
    ${item("Add profile…", () => viewer.addFiles("profile"))}
    ${item("Add target…", () => viewer.addFiles("target"))}
    ${item("Add operator table…", () => viewer.addFiles("operators"))}
    <hr />${exports}${reports}<hr />
    ${item("Keyboard shortcuts", () => viewer.showPanel("help"))}`;
}

export function viewMenu(viewer: Viewer) {
  const { host, options } = viewer;
  const toggle = (detail: Detail) => html`<label class="item">
    <input type="checkbox" .checked=${options[detail]} @change=${() => toggleDetail(host, detail)} />
    ${detail.charAt(0).toUpperCase()}${detail.slice(1)}</label>`;
  const setting = (
    name: "direction" | "wheel" | "simplify" | "groups" | "theme",
    title: string,
    choices: object,
  ) =>
    html`<div class="setting"><span>${title}</span>
      ${segmented(title, choices as Record<string, string>, host[name], (choice) => viewer.set({ [name]: choice }))}
    </div>`;
  return html`<div class="toggles">${DETAILS.map(toggle)}</div><hr />
    ${setting("direction", "Direction", { vertical: "Vertical", horizontal: "Horizontal" })}
    ${setting("simplify", "Simplify", { auto: "Auto", on: "On", off: "Off" })}
    ${setting("groups", "Groups", { auto: "Auto", all: "Fold", none: "Flat" })}
    ${setting("wheel", "Wheel", { scroll: "Scrolls", zoom: "Zooms" })}
    ${setting("theme", "Theme", { auto: "Auto", light: "Light", dark: "Dark" })}`;
}
