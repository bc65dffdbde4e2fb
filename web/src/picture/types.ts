// What the rest of the product needs to know about the picture.
import type { Marks } from "#wasm/seam.js";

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
