// Turns the scenes of the core into markup. It needs no DOM. Its calls are coarse, so that the page gets a
// new layout, the camera and the markup of the view in one trip to the worker.
import {
  type Camera,
  grown,
  type Point,
  type Rect,
  revealing,
  type Size,
  touches,
  viewOf,
} from "./camera.ts";
import type { Items } from "./items.ts";
import { type Layers, markup } from "./markup.ts";
import type { Highlight, Overlay, SceneInfo, Target, ViewOptions, Viewport } from "./types.ts";

/** Pixels drawn beyond each side of the screen, so that a pan finds them ready. */
export const OVERSCAN = 320;
/** The origin moves once the view is this many pixels from it, since SVG has single precision. */
const ORIGIN_RANGE = 30_000;

type Call =
  | "show"
  | "mark"
  | "view"
  | "opening"
  | "locate"
  | "anchor"
  | "pick"
  | "jump"
  | "step"
  | "beginExport"
  | "exportPiece";

export type BoundStage = Record<Call, (request: string) => string>;

export interface SceneRequest {
  graph: number;
  options: ViewOptions;
  overlay: Overlay | null;
  /** A group to open or fold. */
  toggle?: number;
  /** Opens the groups that hide it. */
  reveal?: Target;
}

/** The box that stands for a target. */
export interface BoxLocation {
  target: Target | null;
  rect: Rect;
  /** The point of the box that stays put when the box grows. */
  anchorPoint: Point;
  /** A folded group hides the target, and this is that group's box. */
  hidden: boolean;
  text: string;
  /** The open group around it, and its first subgraph. */
  enclosingGroup?: number;
  subgraph?: number;
}

export interface Hit {
  target: Target | null;
  edge: boolean;
  tip: string;
  enclosingGroup?: number;
  subgraph?: number;
}

export type FocusStep = "onward" | "back" | "previous" | "next" | "first" | "last";

/** The markup of an area, with positions relative to the origin. */
export interface Tile {
  layers: Layers;
  area: Rect;
  scale: number;
  origin: Point;
  anchor: BoxLocation | null;
}

export interface Rendering {
  scene: SceneInfo;
  camera: Camera;
  tile: Tile;
}

export interface ExportInfo extends SceneInfo {
  export: number;
  pieces: number;
}

export function viewportOf(camera: Camera, anchor: BoxLocation | null): Viewport {
  if (!anchor?.target) return { ...camera, anchor: null };
  const { anchorPoint, target } = anchor;
  return {
    x: camera.x - anchorPoint.x,
    y: camera.y - anchorPoint.y,
    scale: camera.scale,
    anchor: target,
  };
}

export class Renderer {
  readonly #bound: BoundStage;
  #origin: Point = { x: 0, y: 0 };

  constructor(bound: BoundStage) {
    this.#bound = bound;
  }

  /** Shows a graph with nothing marked. */
  open(request: SceneRequest, screen: Size, viewport?: Viewport): Rendering {
    const scene = this.#call<SceneInfo>("show", request);
    this.mark({ selection: null, highlight: null });
    const camera = this.cameraAt(viewport, screen);
    return { scene, camera, tile: this.tile(camera, screen) };
  }

  /** Lays the graph out again, and holds the view steady. */
  change(request: SceneRequest, before: Camera, screen: Size): Rendering {
    const group: Target | undefined =
      request.toggle === undefined ? undefined : { kind: "group", id: request.toggle };
    const anchor = group ? this.locate(group) : this.#anchor(before, screen);
    const scene = this.#call<SceneInfo>("show", request);
    let camera = this.cameraAt(anchor ? viewportOf(before, anchor) : undefined, screen);

    // A group that is folded from far inside would end up out of view.
    const wanted = request.reveal ?? group;
    const rect = wanted && this.locate(wanted)?.rect;
    if (rect && (request.reveal || !touches(viewOf(camera, screen), rect))) {
      camera = revealing(rect, camera, screen);
    }
    return { scene, camera, tile: this.tile(camera, screen) };
  }

  /** Without a viewport, or if its anchor is gone, the camera that a graph opens with. */
  cameraAt(viewport: Viewport | undefined, screen: Size): Camera {
    const base = viewport?.anchor ? this.locate(viewport.anchor)?.anchorPoint : { x: 0, y: 0 };
    if (!viewport || !base) return this.#call("opening", screen);
    return { x: base.x + viewport.x, y: base.y + viewport.y, scale: viewport.scale };
  }

  tile(camera: Camera, screen: Size): Tile {
    const { scale } = camera;
    if (Math.hypot(camera.x - this.#origin.x, camera.y - this.#origin.y) * scale > ORIGIN_RANGE) {
      this.#origin = { x: Math.round(camera.x), y: Math.round(camera.y) };
    }
    const origin = this.#origin;
    const area = grown(viewOf(camera, screen), OVERSCAN / scale);
    const pixel = { width: 1 / scale, height: 1 / scale };
    const layers = markup(this.#call("view", { area, pixel, origin }));
    return { layers, area, scale, origin, anchor: this.#anchor(camera, screen) };
  }

  /** A coarse picture of the whole scene, to be squeezed into `size` pixels. */
  overview(scene: Size, size: Size): string {
    const area = { x: 0, y: 0, width: scene.width, height: scene.height };
    const pixel = { width: scene.width / size.width, height: scene.height / size.height };
    const items = this.#call<Items>("view", { area, pixel });
    return markup({ ...items, frames: [] })
      .flat()
      .join("");
  }

  mark(changes: { selection?: Target | null; highlight?: Highlight | null }): void {
    this.#call("mark", changes);
  }

  locate(target: Target): BoxLocation | null {
    return this.#call("locate", target);
  }

  hitTest(point: Point, reach: number): Hit {
    return this.#call("pick", { ...point, reach });
  }

  /** Moves the keyboard's focus to the end of a value's edges that is far from the view. */
  jump(value: number, view: Rect): BoxLocation | null {
    return this.#call("jump", { value, view });
  }

  /** Without a step, it only finds the keyboard's focus. */
  step(step: FocusStep | undefined, view: Rect): BoxLocation | null {
    return this.#call("step", { step, view });
  }

  beginExport(request: SceneRequest): ExportInfo {
    return this.#call("beginExport", request);
  }

  /** Asking for a piece past the last one ends the export. */
  exportPiece(id: number, piece: number): string {
    const items = this.#call<Items | null>("exportPiece", { export: id, piece });
    return (items ? markup(items).flat() : []).map((element) => `${element}\n`).join("");
  }

  #anchor(camera: Camera, screen: Size): BoxLocation | null {
    return this.#call("anchor", viewOf(camera, screen));
  }

  #call<Answer>(name: Call, request: object): Answer {
    return JSON.parse(this.#bound[name](JSON.stringify(request)));
  }
}
