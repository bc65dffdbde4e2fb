// The controls that float over the graph.
import { html, nothing } from "lit/html.js";
import type { Explorer } from "../explorer.ts";
import { plural } from "../format.ts";
import type { Viewer } from "../viewer.ts";
import { icon, iconButton } from "./icons.ts";

/** A longer trail shows its first graph and its last two. */
const LONGEST_TRAIL = 3;
/** A graph of up to this many nodes needs no offer to fold it. */
const SMALL_GRAPH = 128;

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
    <button class="tool" @click=${() => explorer.showGraph(graph)}
      ><span>${explorer.graphName(graph)}</span></button>
    ${icon("next")}${cut && index === 0 ? html`…${icon("next")}` : nothing}`;
  const name = html`<span>${explorer.graphName(explorer.graph)}</span>`;
  const selector = html`<button class="tool" aria-current="true" title="Choose a graph"
    @click=${() => viewer.togglePanel("graphs")}>${name}${icon("graphs")}</button>`;
  return html`<div class="chip" role="group" aria-label="Breadcrumb">
    ${outer.map(crumb)}${hasSelector ? selector : html`<span class="caption">${name}</span>`}
  </div>`;
}

function groupsControl(viewer: Viewer, { model, graph, canvas }: Explorer) {
  const { host } = viewer;
  const grouped = canvas.scene?.grouped;
  const unfolded = host.groups === "none" && (model.graphs[graph]?.nodes ?? 0) > SMALL_GRAPH;
  if (host.chrome === "none" || !(grouped || unfolded)) return nothing;
  const toggle = () => viewer.set({ groups: grouped ? "none" : "all" });
  return html`<div class="chip"><button class="tool" @click=${toggle}
    >${icon("fold")}<span>${grouped ? "Unfold all" : "Fold into groups"}</span></button></div>`;
}

function simplifyControl(viewer: Viewer, { model, graph, canvas }: Explorer) {
  const { host } = viewer;
  const { simplified, foldedNodes = 0 } = canvas.scene ?? {};
  const isLarge = (model.graphs[graph]?.nodes ?? 0) > SMALL_GRAPH;
  const isTurnedOff = host.simplify === "off" || (host.groups === "none" && isLarge);
  if (host.chrome === "none" || !(simplified || isTurnedOff)) return nothing;
  const caption = html`<span class="caption">${plural(foldedNodes, "node")} folded</span>`;
  return html`<div class="chip">${simplified ? caption : nothing}<button class="tool"
    @click=${() => viewer.toggleSimplified()}
    ><span>${simplified ? "Show all" : "Simplify"}</span></button></div>`;
}

function foldAllControl({ host }: Viewer, explorer: Explorer) {
  const { canvas } = explorer;
  if (host.chrome === "none" || !canvas.scene?.openGroups.indexes.length) return nothing;
  const foldAll = () => explorer.attempt(async () => canvas.foldAll?.());
  return html`<div class="chip"><button class="tool" @click=${foldAll}
    ><span>Fold all</span></button></div>`;
}

/** What changes the graph's colours says so, and can be ended, whichever panel is open. */
function modeChips(explorer: Explorer) {
  const { trace, heat } = explorer;
  const chip = (caption: string, ending: string, end: () => void) => html`<div class="chip">
    <span class="caption">${caption}</span>${iconButton("close", ending, end)}
  </div>`;
  return [
    trace &&
      chip(`Tracing ${trace.direction}`, "Stop tracing", () => explorer.update({ trace: null })),
    heat && !explorer.compared
      ? chip("Coloured by a column", "Back to categories", () => explorer.setHeat(null))
      : nothing,
  ];
}

export function graphControls(viewer: Viewer, explorer: Explorer) {
  const { host } = viewer;
  const { canvas } = explorer;
  const bare = host.chrome === "none" || !canvas.zoomIn;
  const zoom = html`<div class="chip zoom">
    ${iconButton("minus", "Zoom out", () => canvas.zoomOut?.())}
    ${iconButton("plus", "Zoom in", () => canvas.zoomIn?.())}
    ${iconButton("fit", "Fit the graph", () => explorer.attempt(() => canvas.fit()))}
    ${host.chrome === "minimal" ? fullscreenButton(viewer) : nothing}
  </div>`;
  const chips = [
    breadcrumb(viewer, explorer),
    simplifyControl(viewer, explorer),
    groupsControl(viewer, explorer),
    foldAllControl(viewer, explorer),
    modeChips(explorer),
  ];
  return html`<div class="floating">
    <div>${chips}</div>
    ${bare ? nothing : zoom}
  </div>`;
}
