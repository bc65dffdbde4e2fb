// Turns the scenes of the core into markup. It needs no DOM. Its calls are coarse, so that the page
// gets a new layout, the camera and the markup of the view in one trip to the worker.
import type { Anchor, BoxLocation, Document, FocusStep, Hit, ShowRequest } from "#wasm/seam.js";
import { weightsPicture } from "../weights/export.ts";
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
import { type Layers, markup } from "./markup.ts";
import type {
  Annotations,
  Highlight,
  Overlay,
  SceneInfo,
  Target,
  ViewOptions,
  Viewport,
} from "./types.ts";
import { OVERSCAN, viewportOf } from "./viewport.ts";

/** The origin moves once the view is this many pixels from it, since SVG has single precision. */
const ORIGIN_RANGE = 30_000;
/** The picture of a file of weights is one piece, and needs no export in the core. */
const WEIGHTS_EXPORT = -1;

export type { BoxLocation, FocusStep, Hit };

export interface SceneRequest {
  graph: number;
  options: ViewOptions;
  overlay: Overlay | null;
  /** A group to open or fold. */
  toggle?: number;
  /** Opens the groups that hide it. */
  reveal?: Target;
  foldAll?: boolean;
  openGroups?: SceneInfo["openGroups"];
}

/** The markup of an area, with positions relative to the origin. */
export interface Tile {
  layers: Layers;
  area: Rect;
  scale: number;
  origin: Point;
  anchor: Anchor | null;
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

/** A page may give anything as annotations. What has the wrong type is left out. */
function cleaned({ nodes, title, unit, legend }: Annotations): Annotations {
  const text = (given: unknown) => (typeof given === "string" ? given : "");
  const entries = Object.entries(nodes ?? {}).map(([name, entry]) => [
    name,
    {
      value: Number.isFinite(entry?.value) ? entry.value : undefined,
      color: text(entry?.color),
      note: text(entry?.note),
    },
  ]);
  return {
    nodes: Object.fromEntries(entries),
    title: text(title),
    unit: text(unit),
    legend: legend?.map(({ color, label }) => ({ color: text(color), label: String(label) })),
  };
}

function showRequest({ overlay, ...rest }: SceneRequest): ShowRequest {
  if (!overlay) return rest;
  return typeof overlay === "string"
    ? { ...rest, column: overlay }
    : { ...rest, annotations: cleaned(overlay) };
}

/** A target may come from a link, and one that can't exist is simply not found. */
function isPossible(target: Target): boolean {
  return target.id >= 0 && target.id < 2 ** 32;
}

export class Renderer {
  readonly #document: Document;
  #weightsMarkup = "";
  /** Until it has, the code for marks need not be loaded. */
  #hasMarks = false;
  #origin: Point = { x: 0, y: 0 };

  constructor(document: Document) {
    this.#document = document;
  }

  /** Does most of the work of open() ahead, which needs no screen. */
  layOut(request: SceneRequest): void {
    this.#document.show(showRequest(request));
  }

  /** Shows a graph with nothing marked. */
  open(request: SceneRequest, screen: Size, viewport?: Viewport, overscan = OVERSCAN): Rendering {
    const scene = this.#document.show(showRequest(request));
    if (this.#hasMarks) this.mark({ selection: null, highlight: null });
    const camera = this.cameraAt(viewport, screen);
    return { scene, camera, tile: this.tile(camera, screen, overscan) };
  }

  /** Shows the graph anew, and holds the view steady. A new overlay alone moves nothing. */
  change(request: SceneRequest, before: Camera, screen: Size): Rendering {
    const group: Target | undefined =
      request.toggle === undefined ? undefined : { kind: "group", id: request.toggle };
    // If the code of locate() has yet to be loaded, that shows here, before anything has changed.
    const held = group ?? this.#anchor(before, screen)?.target;
    const anchor = held && this.locate(held);
    const scene = this.#document.show(showRequest(request));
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
    if (!viewport || !base) return this.#document.openingCamera(screen);
    return { x: base.x + viewport.x, y: base.y + viewport.y, scale: viewport.scale };
  }

  tile(camera: Camera, screen: Size, overscan = OVERSCAN): Tile {
    const { scale } = camera;
    if (Math.hypot(camera.x - this.#origin.x, camera.y - this.#origin.y) * scale > ORIGIN_RANGE) {
      this.#origin = { x: Math.round(camera.x), y: Math.round(camera.y) };
    }
    const origin = this.#origin;
    const area = grown(viewOf(camera, screen), overscan / scale);
    const pixel = { width: 1 / scale, height: 1 / scale };
    const layers = markup(this.#document.itemsIn(area, pixel, origin));
    return { layers, area, scale, origin, anchor: this.#anchor(camera, screen) };
  }

  /** A coarse picture of the whole scene, to be squeezed into `size` pixels. */
  overview(scene: Size, size: Size): string {
    const area = { x: 0, y: 0, width: scene.width, height: scene.height };
    const pixel = { width: scene.width / size.width, height: scene.height / size.height };
    const items = this.#document.itemsIn(area, pixel, area);
    return markup({ ...items, frames: [] })
      .flat()
      .join("");
  }

  mark(changes: { selection?: Target | null; highlight?: Highlight | null }): void {
    const { selection, highlight } = changes;
    this.#hasMarks = true;
    if (selection !== undefined)
      this.#document.select(selection && isPossible(selection) ? selection : null);
    if (highlight !== undefined) this.#document.highlight(highlight);
  }

  locate(target: Target): BoxLocation | null {
    return isPossible(target) ? this.#document.locate(target) : null;
  }

  hitTest(point: Point, reach: number): Hit {
    return this.#document.hitTest(point, reach);
  }

  /** Moves the keyboard's focus, and leaves the selection. */
  focus(target: Target): BoxLocation | null {
    return this.#document.focus(target);
  }

  /** Moves the keyboard's focus to the end of a value's edges that is far from the view. */
  jump(value: number, view: Rect): BoxLocation | null {
    return this.#document.jump(value, view);
  }

  /** Without a step, it only finds the keyboard's focus. */
  step(step: FocusStep | undefined, view: Rect): BoxLocation | null {
    return this.#document.step(step ?? null, view);
  }

  beginExport(request: SceneRequest): ExportInfo {
    if (this.#document.model().tensors !== null) return this.#beginWeightsExport(request);
    const { id, pieces, scene } = this.#document.beginExport(showRequest(request));
    return { ...scene, export: id, pieces };
  }

  /** Asking for a piece past the last one ends the export. */
  exportPiece(id: number, piece: number): string {
    if (id === WEIGHTS_EXPORT) return piece === 0 ? this.#weightsMarkup : "";
    const items = this.#document.exportPiece(id, piece);
    return (items ? markup(items).flat() : []).map((element) => `${element}\n`).join("");
  }

  #beginWeightsExport({ overlay }: SceneRequest): ExportInfo {
    const { markup, ...size } = weightsPicture(
      this.#document,
      typeof overlay === "string" ? overlay : null,
    );
    this.#weightsMarkup = markup;
    const plain = {
      grouped: false,
      openGroups: { outOf: 0, indexes: [] },
      simplified: false,
      foldedNodes: 0,
      legend: null,
      colorKey: null,
    };
    return { ...size, ...plain, graph: 0, export: WEIGHTS_EXPORT, pieces: 1 };
  }

  #anchor(camera: Camera, screen: Size): Anchor | null {
    return this.#document.anchor(viewOf(camera, screen));
  }
}
