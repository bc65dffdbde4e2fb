// `session.stage` of "netloupe/core": the renderer, under the names of the first release.
import type { BoxLocation, FocusStep, Hit } from "#wasm/seam.js";
import type { Camera, Point, Rect, Size } from "../picture/camera.ts";
import type { ExportInfo, Renderer, Rendering, SceneRequest, Tile } from "../picture/renderer.ts";
import type { Highlight, Target, Viewport } from "../picture/types.ts";

type Place = Omit<BoxLocation, "anchorPoint" | "enclosingGroup"> & {
  foothold: Point;
  surround?: number;
};
type Sheet = Omit<Tile, "anchor"> & { anchor: Place | null };
type Frame = Omit<Rendering, "tile"> & { sheet: Sheet };

function withSurround<Found extends { enclosingGroup?: number }>(found: Found) {
  const { enclosingGroup, ...rest } = found;
  return { ...rest, ...(enclosingGroup !== undefined && { surround: enclosingGroup }) };
}

function placeOf(location: BoxLocation | null): Place | null {
  if (!location) return null;
  const { anchorPoint, ...rest } = withSurround(location);
  return { ...rest, foothold: anchorPoint };
}

export class Stage {
  readonly #renderer: Renderer;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
  }

  open(request: SceneRequest, screen: Size, viewport?: Viewport): Frame {
    return this.#frameOf(this.#renderer.open(request, screen, viewport));
  }

  change(request: SceneRequest, before: Camera, screen: Size): Frame {
    return this.#frameOf(this.#renderer.change(request, before, screen));
  }

  cameraAt(viewport: Viewport | undefined, screen: Size): Camera {
    return this.#renderer.cameraAt(viewport, screen);
  }

  sheet(camera: Camera, screen: Size): Sheet {
    return this.#sheetOf(this.#renderer.tile(camera, screen));
  }

  overview(scene: Size, size: Size): string {
    return this.#renderer.overview(scene, size);
  }

  mark(changes: { selection?: Target | null; highlight?: Highlight | null }): void {
    this.#renderer.mark(changes);
  }

  locate(target: Target): Place | null {
    return placeOf(this.#renderer.locate(target));
  }

  pick(point: Point, reach: number): Omit<Hit, "enclosingGroup"> & { surround?: number } {
    return withSurround(this.#renderer.hitTest(point, reach));
  }

  jump(value: number, view: Rect): Place | null {
    return placeOf(this.#renderer.jump(value, view));
  }

  step(step: FocusStep | undefined, view: Rect): Place | null {
    return placeOf(this.#renderer.step(step, view));
  }

  beginExport(request: SceneRequest): ExportInfo {
    return this.#renderer.beginExport(request);
  }

  exportPiece(id: number, piece: number): string {
    return this.#renderer.exportPiece(id, piece);
  }

  #sheetOf(tile: Tile): Sheet {
    return { ...tile, anchor: placeOf(tile.anchor && this.#renderer.locate(tile.anchor.target)) };
  }

  #frameOf({ tile, ...rest }: Rendering): Frame {
    return { ...rest, sheet: this.#sheetOf(tile) };
  }
}
