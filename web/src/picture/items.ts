// Parts of a scene, as src/scene/items.cpp and sketch.cpp write them. Text is already printable.
import type { Rect } from "./camera.ts";

export type Emphasis = "" | "dimmed" | "matched" | "selected";

export interface Painted {
  /** A colour of the palette, a step of the heat map, or "own" for `color`. */
  paint: string;
  color?: string;
}

/** One row of a box. */
export interface Row {
  kind: "title" | "detail" | "note" | "weight" | "attribute" | "subgraph" | "activation" | "mix";
  left: string;
  right: string;
  top: number;
  height: number;
  emphasis?: Emphasis;
}

export interface Box extends Rect, Painted {
  kind: "node" | "input" | "captured" | "output" | "group" | "tab" | "notice";
  id: number;
  emphasis: Emphasis;
  focused?: boolean;
  auxiliary?: boolean;
  /** Holds the device. It is unusual if most nodes run elsewhere. */
  badge?: { width: number; unusual: boolean };
  mix?: (Painted & { nodes: number })[];
  /** The first is the title. */
  rows: [Row, ...Row[]];
}

export interface Line {
  kind: "data" | "control" | "order";
  value?: number;
  emphasis: Emphasis;
  arrow: boolean;
  /** Cubic curves of four points each, in tenths of a unit. */
  tenths: number[];
}

export interface Label extends Rect {
  value: number;
  name: string;
  shape: string;
  inferred: boolean;
  emphasis: Emphasis;
}

/** Blocks or strokes, each as two corners or ends on a grid. */
export interface CoarseShapes {
  x: number;
  y: number;
  cellWidth: number;
  cellHeight: number;
  batches: (Painted & { emphasis: Emphasis; cells: number[] })[];
}

export interface Items {
  frames: Rect[];
  lines: Line[];
  labels: Label[];
  boxes: Box[];
  strokes?: CoarseShapes;
  blocks?: CoarseShapes;
}
