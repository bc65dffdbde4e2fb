// The arithmetic of looking at a scene. Sizes of screens are in pixels, all else in scene units.

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Rect extends Point, Size {}

/** The point in the middle of the screen, and the pixels per unit. */
export interface Camera extends Point {
  scale: number;
}

export const MOST_SCALE = 4;
const FIT_MARGIN = 24;
const LEAST_READABLE_SCALE = 0.55;
/** A revealed box keeps this many pixels from the border, where controls float. */
const REVEAL_MARGIN = 64;

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

export function centerOf(rect: Rect): Point {
  return { x: rect.x + rect.width / 2, y: rect.y + rect.height / 2 };
}

export function grown(rect: Rect, margin: number): Rect {
  return {
    x: rect.x - margin,
    y: rect.y - margin,
    width: rect.width + 2 * margin,
    height: rect.height + 2 * margin,
  };
}

export function contains(outer: Rect, inner: Rect): boolean {
  return (
    inner.x >= outer.x &&
    inner.y >= outer.y &&
    inner.x + inner.width <= outer.x + outer.width &&
    inner.y + inner.height <= outer.y + outer.height
  );
}

export function touches(first: Rect, second: Rect): boolean {
  return (
    first.x <= second.x + second.width &&
    second.x <= first.x + first.width &&
    first.y <= second.y + second.height &&
    second.y <= first.y + first.height
  );
}

export function viewOf(camera: Camera, screen: Size): Rect {
  const width = screen.width / camera.scale;
  const height = screen.height / camera.scale;
  return { x: camera.x - width / 2, y: camera.y - height / 2, width, height };
}

export function fitted(scene: Size, screen: Size): Camera {
  const room = (pixels: number) => Math.max(pixels - 2 * FIT_MARGIN, 1);
  const scale = Math.min(room(screen.width) / scene.width, room(screen.height) / scene.height, 1);
  return { x: scene.width / 2, y: scene.height / 2, scale };
}

/** Moves as little as it can if the rectangle is close by, and else puts it in the middle. */
export function revealing(rect: Rect, camera: Camera, screen: Size): Camera {
  const { x, y } = centerOf(rect);
  if (camera.scale < LEAST_READABLE_SCALE) return { x, y, scale: 1 };
  const view = viewOf(camera, screen);
  if (contains(view, rect)) return camera;
  const margin = REVEAL_MARGIN / camera.scale;
  if (!touches(grown(view, 2 * margin), rect)) return { x, y, scale: camera.scale };
  const slackX = Math.max((view.width - rect.width) / 2 - margin, 0);
  const slackY = Math.max((view.height - rect.height) / 2 - margin, 0);
  return {
    x: clamp(camera.x, x - slackX, x + slackX),
    y: clamp(camera.y, y - slackY, y + slackY),
    scale: camera.scale,
  };
}
