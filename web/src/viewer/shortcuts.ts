// Every shortcut, once: this table both runs them and fills the help panel.
// Those with Ctrl or Shift are the ones that people know from Netron.
import type { ExportFormat } from "./api.ts";
import { toggleDetail, type ViewerAttributes } from "./attributes.ts";
import type { Explorer } from "./explorer.ts";
import type { Viewer } from "./viewer.ts";

type Action = (viewer: Viewer, explorer: Explorer) => void;
/** The keys are apart by spaces. Those without an action belong to the canvas or the browser. */
type Shortcut = [keys: string, meaning: string, action?: Action];

/** Whether the focused control has had the key. */
export type Turn = "before" | "after";

const OPEN_KEYS = "Ctrl+O";

function closeInnermost(viewer: Viewer, explorer: Explorer) {
  if (viewer.menu) viewer.showMenu(null);
  else if (viewer.state.opening?.phase === "failed") viewer.loader.cancel();
  else if (explorer.trace) explorer.update({ trace: null });
  else if (explorer.state.part) explorer.clearPart();
  else if (viewer.panel && viewer.panel !== "selection") viewer.showPanel(null);
  else explorer.select(null);
}

function showProperties(viewer: Viewer, { selection }: Explorer) {
  viewer.showPanel(selection ? "selection" : "model");
}

function showComparison(viewer: Viewer, { compared }: Explorer) {
  if (compared) viewer.togglePanel("compare");
}

function stepComparison({ dock }: Viewer, explorer: Explorer, by: 1 | -1) {
  if (!explorer.compared) return;
  explorer.update({ panel: "compare", isSelectionOnTop: false });
  dock?.panel("compare")?.step?.(by);
}

function turnGraph({ host }: Viewer) {
  host.direction = host.direction === "vertical" ? "horizontal" : "vertical";
}

function switchWheel({ host, notices }: Viewer) {
  host.wheel = host.wheel === "scroll" ? "zoom" : "scroll";
  notices.flash(`The wheel ${host.wheel}s.`);
}

function save(explorer: Explorer, format: ExportFormat) {
  explorer.attempt(async () => (await import("./exports.ts")).saveExport(explorer, format));
}

const SHORTCUTS: Record<string, Shortcut[]> = {
  Move: [
    ["↑ ↓ ← →", "Walk along edges"],
    ["Home End", "First, last node"],
    ["PageUp PageDown", "Pan"],
    ["Shift+PageUp Shift+PageDown", "Pan across the flow"],
    ["Shift+← Shift+→", "Pan sideways"],
    ["Enter", "Select, or open a group"],
    ["Shift+Enter", "Open a layer, or enter a subgraph"],
    ["Backspace", "Leave a group or subgraph", (_, explorer) => explorer.leave()],
    [
      "Z",
      "Fold all groups",
      (_, explorer) => explorer.attempt(async () => explorer.canvas.foldAll?.()),
    ],
    ["+ = Shift+↑", "Zoom in", (_, { canvas }) => canvas.zoomIn?.()],
    ["- Shift+↓", "Zoom out", (_, { canvas }) => canvas.zoomOut?.()],
    ["0", "Fit the graph", (_, explorer) => explorer.attempt(() => explorer.canvas.fit())],
    ["1 Shift+Backspace", "Actual size", (_, { canvas }) => canvas.actualSize?.()],
    ["Escape", "Close, deselect, let go", closeInnermost],
  ],
  Inspect: [
    ["/ Ctrl+F", "Find", (viewer) => viewer.showPanel("find")],
    ["F3", "Next match", ({ dock }) => dock?.panel("find")?.step?.(1)],
    ["Shift+F3", "Previous match", ({ dock }) => dock?.panel("find")?.step?.(-1)],
    ["U", "Trace upstream", (_, explorer) => explorer.toggleTrace("upstream")],
    ["D", "Trace downstream", (_, explorer) => explorer.toggleTrace("downstream")],
    [
      "A",
      "Add to a part, as Shift+click does",
      (viewer, { selection }) => viewer.toggleInPart(selection),
    ],
    ["J", "Jump along an edge", (_, explorer) => explorer.jump()],
    ["Ctrl+Enter", "Properties", showProperties],
    ["Ctrl+C", "Copy the selection's name"],
    ["M", "Model", (viewer) => viewer.togglePanel("model")],
    ["L", "Layers", (viewer) => viewer.togglePanel("layers")],
    ["C", "Comparison", showComparison],
    ["N", "Next in the comparison", (viewer, explorer) => stepComparison(viewer, explorer, 1)],
    ["B", "Back in the comparison", (viewer, explorer) => stepComparison(viewer, explorer, -1)],
    ["W", "Weight check", (viewer) => viewer.togglePanel("check")],
    ["G", "Graphs", (viewer) => viewer.togglePanel("graphs")],
    ["?", "Shortcuts", (viewer) => viewer.togglePanel("help")],
  ],
  View: [
    ["Ctrl+D", "Attributes", ({ host }) => toggleDetail(host, "attributes")],
    ["Ctrl+I", "Weights", ({ host }) => toggleDetail(host, "weights")],
    ["Ctrl+U", "Names", ({ host }) => toggleDetail(host, "names")],
    ["S", "Shapes", ({ host }) => toggleDetail(host, "shapes")],
    ["X", "All nodes, or simplified", (viewer) => viewer.toggleSimplified()],
    ["Ctrl+K", "Vertical or horizontal", turnGraph],
    ["Ctrl+M", "Wheel scrolls or zooms", switchWheel],
    ["F", "Full screen", (viewer) => viewer.toggleFullscreen()],
  ],
  Files: [
    [OPEN_KEYS, "Open", (viewer) => viewer.chooseModel("files")],
    ["Ctrl+Shift+E", "Export PNG", (_, explorer) => save(explorer, "png")],
    ["Ctrl+Alt+E", "Export SVG", (_, explorer) => save(explorer, "svg")],
  ],
};

const ARROWS: Record<string, string> = { ArrowUp: "↑", ArrowDown: "↓" };

/** Names a key press as the table does. Command counts as Ctrl. */
function chord(event: KeyboardEvent): string {
  const control = event.ctrlKey || event.metaKey;
  // Option, or a layout that isn't Latin, changes the character but not the key.
  const byPosition = control && event.code.startsWith("Key") && !/^[a-z]$/i.test(event.key);
  const key = byPosition ? event.code.slice(3) : (ARROWS[event.key] ?? event.key);
  const isCharacter = event.key.length === 1;
  const shift = event.shiftKey && (control || !isCharacter);
  return [
    control && "Ctrl",
    event.altKey && "Alt",
    shift && "Shift",
    isCharacter ? key.toUpperCase() : key,
  ]
    .filter(Boolean)
    .join("+");
}

export function isInField(event: Event): boolean {
  const [target] = event.composedPath();
  return Boolean((target as Element).matches?.("input:not([type=checkbox]), select"));
}

function isTyping(event: KeyboardEvent, keys: string): boolean {
  const typed = !/^Ctrl\+|F3$|^Escape$/.test(keys) || event.getModifierState("AltGraph");
  return event.isComposing || (isInField(event) && typed);
}

/** Less chrome means fewer things to do. */
export function shortcutsOf(host: ViewerAttributes): [title: string, shortcuts: Shortcut[]][] {
  const withheld = { full: [], minimal: ["Files"], none: ["Inspect", "View", "Files"] };
  const titles: string[] = withheld[host.chrome];
  return Object.entries(SHORTCUTS).filter(([title]) => !titles.includes(title));
}

/** A chord with Shift runs before the focused control sees it; the rest run if it has no use. */
function runShortcut(viewer: Viewer, event: KeyboardEvent, turn: Turn) {
  const keys = chord(event);
  if (keys.startsWith("Shift+") !== (turn === "before") || isTyping(event, keys)) return;
  const [, , action] =
    shortcutsOf(viewer.host)
      .flatMap(([, shortcuts]) => shortcuts)
      .find(([choices]) => choices.split(" ").includes(keys)) ?? [];
  const { explorer } = viewer;
  if (!action) return;
  if (explorer) action(viewer, explorer);
  else if (keys === OPEN_KEYS) viewer.chooseModel("files");
  else return;
  event.preventDefault();
}

/** Returns whether the key is the viewer's, and so should be kept from the page. */
export function handleKey(viewer: Viewer, event: KeyboardEvent, turn: Turn): boolean {
  // Autofill sends key events without a key.
  if (!event.key) return false;
  const typing = turn === "after" && isInField(event) && !event.ctrlKey && !event.metaKey;
  if (!event.defaultPrevented) runShortcut(viewer, event, turn);
  // Sites have single-key shortcuts, and can't see that the focus is in a field of ours. Escape
  // and Tab stay theirs, for a viewer inside a dialog.
  const isOurs = event.defaultPrevented || typing;
  return isOurs && !["Escape", "Tab"].includes(event.key);
}
