// What the rest of the product needs to know about the picture.
import type { Remote } from "comlink";
import type { Marks } from "#wasm/seam.js";
import type { Renderer } from "./renderer.ts";

export interface ViewOptions {
  attributes: boolean;
  weights: boolean;
  names: boolean;
  shapes: boolean;
  direction: "vertical" | "horizontal";
  /** "auto" folds graphs of over 1,000 nodes. A change forgets which groups were opened. */
  groups: "auto" | "none" | "all";
}

export const defaultViewOptions: Readonly<ViewOptions> = {
  attributes: false,
  weights: true,
  names: false,
  shapes: true,
  direction: "vertical",
  groups: "auto",
};

export type Theme = "light" | "dark";

/** A part of the graph on show. Edges, weight rows, inputs and outputs are all values. */
export interface Target {
  kind: "node" | "value" | "group";
  id: number;
}

/** "matches" lights them up; "trace" dims everything else. A folded group stands for its nodes. */
export interface Highlight extends Marks {
  mode: "matches" | "trace";
}

export interface Annotation {
  /** Colours the node on a scale from the least to the greatest; a folded group shows the sum. */
  value?: number;
  /** A CSS colour, which wins over `value`. */
  color?: string;
  /** A short text on the node, in place of its number. */
  note?: string;
}

/** A page's own data about nodes. */
export interface Annotations {
  /** By node name; for a nameless node, by the name of its first output. */
  nodes: Record<string, Annotation>;
  /** What the numbers are, and their unit: "Latency" and "ms". */
  title?: string;
  unit?: string;
  /** What the colours mean. */
  legend?: { color: string; label: string }[];
}

/** Colours the nodes by a column, named by its key, or by a page's data. */
export type Overlay = string | Annotations;

/** The scale of a heat map. */
export interface Legend {
  title: string;
  low: string;
  high: string;
}

export interface SceneInfo {
  graph: number;
  width: number;
  height: number;
  /** Whether the graph is drawn in groups, be they open or folded. */
  grouped: boolean;
  legend: Legend | null;
}

/** A place in a graph. It is plain data, and still holds after the graph is laid out anew. */
export interface Viewport {
  scale: number;
  /** From the anchor, or else from the drawing's corner, to the middle of the view. */
  x: number;
  y: number;
  anchor: Target | null;
}

/** These tell of what the user does. Methods that you call yourself fire only `view`. */
export interface CanvasEvents {
  /** A click or Enter on a node or a value, which is already drawn as selected; null for neither. */
  select?(target: Target | null): void;
  /** A click on a node's subgraph row, or Shift+Enter on the node. Call show() to follow it. */
  enter?(graph: number, fromNode: number): void;
  /** The arrow keys moved the focus. The canvas has announced `text` in its own live region. */
  focus?(target: Target, text: string): void;
  /** The view came to rest after a pan, a zoom or a new layout. */
  view?(viewport: Viewport): void;
  /** The core failed in work that none of your promises waits for. */
  error?(error: Error): void;
}

/**
 * The live drawing, with its minimap and legend: `new GraphCanvas(events)` from canvas.ts. Append
 * `element` to a shadow root, give it a size, and adopt `canvasStyles` (text, from styles.ts).
 *
 * With focus it handles the arrows (walk along edges), Shift+arrows and Page Up/Down (pan), Home
 * and End (first and last node), Enter and Space (select, or open a group), Shift+Enter (enter a
 * subgraph) and Backspace inside an open group (fold it). It calls preventDefault() on those alone.
 *
 * Promises resolve once the result is painted (at once in a hidden tab), or when a later call has
 * overtaken them.
 */
export interface Canvas {
  /** Focusable. Boxes in view have data-node, data-value or data-group, and `selected` as a class. */
  readonly element: HTMLElement;
  theme: Theme;
  /** What the wheel does. Ctrl+wheel and a pinch always zoom. */
  wheel: "scroll" | "zoom";
  /** While true, the wheel and one-finger swipes scroll the page. */
  passive: boolean;
  /** It appears only while some of the graph is out of view. */
  minimap: boolean;
  /** null until something is shown. */
  readonly scene: SceneInfo | null;
  readonly viewport: Viewport;

  /** Call it for each model that is opened, and with null on closing. It clears the drawing. */
  attach(renderer: Remote<Renderer> | null): void;
  /**
   * Shows a graph with nothing selected or highlighted: at the viewport if one is given, else whole
   * if it is readable at that size, else at its inputs. Each graph remembers its open groups.
   */
  show(graph: number, options: ViewOptions, viewport?: Viewport): Promise<void>;
  /** Lays out again, with the selection held in place. Call it after Session.setInputs too. */
  setOptions(options: ViewOptions): Promise<void>;
  /** Lasts across graphs and models, and may be set before show(). */
  setOverlay(overlay: Overlay | null): Promise<void>;

  /** A selected value lights all its edges. It is also revealed, unless `reveal` is false. */
  select(target: Target | null, options?: { reveal?: boolean }): Promise<void>;
  /** Opens the groups that hide it, and brings it into view at a readable size if it isn't. */
  reveal(target: Target): Promise<void>;
  highlight(highlight: Highlight | null): Promise<void>;
  /** Goes to the far end of a value's edges, as a double click on an edge does. */
  jump(value: number): Promise<void>;
  toggleGroup(group: number): Promise<void>;

  fit(): void;
  zoomIn(): void;
  zoomOut(): void;
  actualSize(): void;
  restore(viewport: Viewport): Promise<void>;
  destroy(): void;
}

/**
 * The whole graph, with the groups open that are open on screen. See export.ts and png.ts.
 */
export interface ExportRequest {
  graph: number;
  options?: Partial<ViewOptions>;
  theme?: Theme;
  overlay?: Overlay | null;
}

export interface Png {
  blob: Blob;
  /** For the user, if the picture had to be scaled down; else "". */
  notice: string;
}
