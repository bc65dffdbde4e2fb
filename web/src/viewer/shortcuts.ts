// Every shortcut, once: this table both runs them and fills the help panel.
// Those with Ctrl or Shift are the ones that people know from Netron.
import { toggleDetail } from "./attributes.ts";
import type { Explorer } from "./explorer.ts";
import { saveExport } from "./exports.ts";
import { chooseModel } from "./opening.ts";
import type { Viewer } from "./viewer.ts";

type Action = (viewer: Viewer, explorer: Explorer) => void;
/** The keys are apart by spaces. Those without an action belong to the canvas. */
type Shortcut = [keys: string, meaning: string, action?: Action];

const OPEN_KEYS = "Ctrl+O";

function closeInnermost(viewer: Viewer, explorer: Explorer) {
  if (viewer.menu) viewer.showMenu(null);
  else if (explorer.trace) explorer.setTrace(null);
  else if (viewer.dock.open && viewer.dock.open !== "selection") viewer.showPanel(null);
  else explorer.select(null);
}

function showProperties(viewer: Viewer, { selection }: Explorer) {
  viewer.showPanel(selection ? "selection" : "model");
}

function turn({ host }: Viewer) {
  host.direction = host.direction === "vertical" ? "horizontal" : "vertical";
}

function switchWheel({ host, notices }: Viewer) {
  host.wheel = host.wheel === "scroll" ? "zoom" : "scroll";
  notices.flash(`The wheel ${host.wheel}s.`);
}

export const SHORTCUTS: Record<string, Shortcut[]> = {
  Move: [
    ["↑ ↓ ← →", "Walk along edges"],
    ["Home End", "First, last node"],
    ["PageUp PageDown", "Pan"],
    ["Shift+← Shift+→", "Pan sideways"],
    ["Enter", "Select, or open a group"],
    ["Shift+Enter", "Enter a subgraph"],
    ["Backspace", "Leave a group or subgraph", (_, explorer) => explorer.leave()],
    ["+ = Shift+↑", "Zoom in", ({ canvas }) => canvas.zoomIn()],
    ["- Shift+↓", "Zoom out", ({ canvas }) => canvas.zoomOut()],
    ["0", "Fit the graph", ({ canvas }) => canvas.fit()],
    ["1 Shift+Backspace", "Actual size", ({ canvas }) => canvas.actualSize()],
    ["Escape", "Close, deselect, let go", closeInnermost],
  ],
  Inspect: [
    ["/ Ctrl+F", "Find", (viewer) => viewer.showPanel("find")],
    ["F3", "Next match", ({ dock }) => dock.panels?.find.step(1)],
    ["Shift+F3", "Previous match", ({ dock }) => dock.panels?.find.step(-1)],
    ["U", "Trace upstream", (_, explorer) => explorer.toggleTrace("upstream")],
    ["D", "Trace downstream", (_, explorer) => explorer.toggleTrace("downstream")],
    ["J", "Jump along an edge", (_, explorer) => explorer.jump()],
    ["Ctrl+Enter", "Properties", showProperties],
    ["M", "Model", (viewer) => viewer.togglePanel("model")],
    ["L", "Layers", (viewer) => viewer.togglePanel("layers")],
    ["W", "Weight check", (viewer) => viewer.togglePanel("check")],
    ["G", "Graphs", (viewer) => viewer.togglePanel("graphs")],
    ["?", "Shortcuts", (viewer) => viewer.togglePanel("help")],
  ],
  View: [
    ["Ctrl+D", "Attributes", ({ host }) => toggleDetail(host, "attributes")],
    ["Ctrl+I", "Weights", ({ host }) => toggleDetail(host, "weights")],
    ["Ctrl+U", "Names", ({ host }) => toggleDetail(host, "names")],
    ["S", "Shapes", ({ host }) => toggleDetail(host, "shapes")],
    ["Ctrl+K", "Vertical or horizontal", turn],
    ["Ctrl+M", "Wheel scrolls or zooms", switchWheel],
    ["F", "Full screen", (viewer) => viewer.toggleFullscreen()],
  ],
  Files: [
    [OPEN_KEYS, "Open", (viewer) => chooseModel(viewer, "files")],
    ["Ctrl+Shift+E", "Export PNG", (_, explorer) => saveExport(explorer, "png")],
    ["Ctrl+Alt+E", "Export SVG", (_, explorer) => saveExport(explorer, "svg")],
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

function isTyping(event: KeyboardEvent, keys: string): boolean {
  const [target] = event.composedPath();
  const inField = target instanceof Element && target.matches("input:not([type=checkbox]), select");
  const typed = !/^Ctrl\+|F3$|^Escape$/.test(keys) || event.getModifierState("AltGraph");
  return event.isComposing || (inField && typed);
}

/** A chord with Shift runs before the focused control sees it; the rest run if it has no use. */
export function runShortcut(viewer: Viewer, event: KeyboardEvent, turn: "before" | "after"): void {
  // Autofill sends key events without a key.
  if (!event.key || event.defaultPrevented) return;
  const keys = chord(event);
  if (keys.startsWith("Shift+") !== (turn === "before") || isTyping(event, keys)) return;
  const [, , action] =
    Object.values(SHORTCUTS)
      .flat()
      .find(([choices]) => choices.split(" ").includes(keys)) ?? [];
  const { explorer } = viewer;
  if (action && explorer && viewer.ready) action(viewer, explorer);
  else if (keys === OPEN_KEYS) void chooseModel(viewer, "files");
  else return;
  event.preventDefault();
  // Documentation sites have single-key shortcuts of their own. Escape may close their dialogs.
  if (keys !== "Escape") event.stopPropagation();
}
