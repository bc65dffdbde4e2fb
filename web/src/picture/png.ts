// The whole graph as a PNG, drawn by the browser from the exported SVG.
import type { Remote } from "comlink";
import type { Size } from "./camera.ts";
import { svgPieces } from "./export.ts";
import type { Renderer } from "./renderer.ts";
import type { ExportRequest, Png } from "./types.ts";

/** Pixels per unit, where there is room: sharp on dense screens and in print. */
const DENSITY = 2;
const LONGEST_SIDE = 32_767;
/** Desktop browsers take the first area, phones only the second. */
const AREAS = [2 ** 27, 2 ** 24];
/** Below this scale no text could be read, and drawing it would take up to a minute. */
const LEAST_SCALE = 0.25;

function scaleWithin(area: number, { width, height }: Size): number {
  const bySide = LONGEST_SIDE / Math.max(width, height);
  return Math.min(DENSITY, bySide, Math.sqrt(area / (width * height)));
}

function refuseIfTooLarge(size: Size): void {
  if (scaleWithin(Math.max(...AREAS), size) >= LEAST_SCALE) return;
  throw new Error("The graph is too large for a PNG that could be read. Export it as SVG instead.");
}

function scaled({ width, height }: Size, scale: number): Size {
  return {
    width: Math.max(Math.floor(width * scale), 1),
    height: Math.max(Math.floor(height * scale), 1),
  };
}

/** A browser that can't make a canvas of that size gives null. */
function rasterize(image: HTMLImageElement, size: Size): Promise<Blob | null> {
  const canvas = Object.assign(document.createElement("canvas"), size);
  const context = canvas.getContext("2d");
  if (!context) return Promise.resolve(null);
  context.drawImage(image, 0, 0, size.width, size.height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/png"));
}

function noticeFor(scale: number): string {
  if (scale >= 1) return "";
  const percent = Number((scale * 100).toPrecision(2));
  return `The picture was scaled down to ${percent}% to fit the browser's canvas. SVG keeps every detail.`;
}

export async function renderPng(
  renderer: Remote<Renderer>,
  request: ExportRequest,
  signal?: AbortSignal,
): Promise<Png> {
  let natural: Size = { width: 1, height: 1 };
  const pieces: string[] = [];
  const sized = (size: Size) => {
    refuseIfTooLarge(size);
    natural = size;
    return scaled(size, scaleWithin(Math.max(...AREAS), size));
  };
  for await (const piece of svgPieces(renderer, request, sized)) {
    signal?.throwIfAborted();
    pieces.push(piece);
  }

  const image = new Image();
  image.src = URL.createObjectURL(new Blob(pieces, { type: "image/svg+xml" }));
  try {
    await image.decode();
    for (const area of AREAS) {
      signal?.throwIfAborted();
      const scale = scaleWithin(area, natural);
      const blob = await rasterize(image, scaled(natural, scale));
      if (blob) return { blob, notice: noticeFor(scale) };
    }
  } finally {
    URL.revokeObjectURL(image.src);
  }
  throw new Error("This browser can't make a PNG of so large a graph. Export it as SVG instead.");
}
