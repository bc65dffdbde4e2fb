// What the rest of the product needs to know about the picture.
import type {
  Annotation,
  Annotations,
  PictureTarget,
  SceneHighlight,
  SceneInfo,
  SceneOptions,
} from "#wasm/seam.js";

export type { Annotation, Annotations, SceneInfo };

/** src/scene/records.h says what each means. Without `simplify`, nothing is simplified. */
export type ViewOptions = Required<Omit<SceneOptions, "simplify">> & Pick<SceneOptions, "simplify">;

export const defaultViewOptions: Readonly<ViewOptions> = {
  attributes: false,
  weights: true,
  names: false,
  shapes: true,
  direction: "vertical",
  groups: "auto",
  simplify: "auto",
};

export type Theme = "light" | "dark";

/** A part of the graph on show. Edges, weight rows, inputs and outputs are all values. */
export type Target = PictureTarget;

/** "matches" lights them up; "trace" dims everything else. A folded group stands for its nodes. */
export type Highlight = SceneHighlight;

/** Colours the nodes by a column, named by its key, or by a page's data. */
export type Overlay = string | Annotations;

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
