// The controls that float over the graph.
import { html, nothing } from "lit/html.js";
import type { Explorer } from "../explorer.ts";
import type { Viewer } from "../viewer.ts";
import { icon, iconButton } from "./icons.ts";

/** A longer trail shows its first graph and its last two. */
const LONGEST_TRAIL = 3;

export function fullscreenButton(viewer: Viewer) {
  if (!document.fullscreenEnabled) return nothing;
  return iconButton(
    "fullscreen",
    "Full screen",
    () => viewer.toggleFullscreen(),
    viewer.fullscreen,
  );
}

function breadcrumb(viewer: Viewer, explorer: Explorer) {
  const hasSelector = explorer.model.graphs.length > 1 && viewer.host.chrome !== "none";
  const { trail } = explorer;
  if (!hasSelector && trail.length === 1) return nothing;
  const outer = trail.slice(0, -1);
  const cut = outer.splice(1, Math.max(0, trail.length - LONGEST_TRAIL)).length > 0;
  const crumb = (graph: number, index: number) => html`
    <button class="tool" @click=${() => explorer.showGraph(graph)}><span>${explorer.graphName(graph)}</span></button>
    ${icon("next")}${cut && index === 0 ? html`…${icon("next")}` : nothing}`;
  const name = html`<span>${explorer.graphName(explorer.graph)}</span>`;
  const selector = html`<button class="tool" aria-current="true" title="Choose a graph"
    @click=${() => viewer.togglePanel("graphs")}>${name}${icon("graphs")}</button>`;
  return html`<div class="chip" role="group" aria-label="Breadcrumb">
    ${outer.map(crumb)}${hasSelector ? selector : html`<span class="caption">${name}</span>`}
  </div>`;
}

function groupsControl({ host, canvas }: Viewer) {
  const grouped = canvas.scene?.grouped;
  if (!grouped && host.groups !== "none") return nothing;
  const toggle = () => host.setAttribute("groups", grouped ? "none" : "all");
  return html`<div class="chip"><button class="tool" @click=${toggle}
    >${icon("fold")}<span>${grouped ? "Unfold all" : "Fold into groups"}</span></button></div>`;
}

function traceChip(explorer: Explorer) {
  if (!explorer.trace) return nothing;
  return html`<div class="chip">
    <span class="caption">Tracing ${explorer.trace.direction}</span>
    ${iconButton("close", "Stop tracing", () => explorer.setTrace(null))}
  </div>`;
}

export function graphControls(viewer: Viewer) {
  const { explorer, canvas, host } = viewer;
  if (!explorer) return nothing;
  const bare = host.chrome === "none";
  const zoom = html`<div class="chip zoom">
    ${iconButton("minus", "Zoom out", () => canvas.zoomOut())}
    ${iconButton("plus", "Zoom in", () => canvas.zoomIn())}
    ${iconButton("fit", "Fit the graph", () => canvas.fit())}
    ${host.chrome === "minimal" ? fullscreenButton(viewer) : nothing}
  </div>`;
  return html`<div class="floating">
    <div>${breadcrumb(viewer, explorer)}${bare ? nothing : groupsControl(viewer)}${traceChip(explorer)}</div>
    ${bare ? nothing : zoom}
  </div>`;
}
