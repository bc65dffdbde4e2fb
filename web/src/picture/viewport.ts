// What the page and the renderer in the worker both need to know about a view.
import type { Anchor, BoxLocation } from "#wasm/seam.js";
import type { Camera } from "./camera.ts";
import type { Viewport } from "./types.ts";

/** Pixels drawn beyond each side of the screen, so that a pan finds them ready. */
export const OVERSCAN = 320;

export function viewportOf(camera: Camera, anchor: Anchor | BoxLocation | null): Viewport {
  if (!anchor?.target) return { ...camera, anchor: null };
  const { anchorPoint, target } = anchor;
  return {
    x: camera.x - anchorPoint.x,
    y: camera.y - anchorPoint.y,
    scale: camera.scale,
    anchor: target,
  };
}
