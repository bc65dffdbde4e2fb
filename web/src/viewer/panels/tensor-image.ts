// A tensor as a picture: a heat map, or filters as tiles. src/preview/ makes the pixels' levels.
import { ref } from "lit/directives/ref.js";
import { html } from "lit/html.js";
import type { TensorImage } from "#wasm/seam.js";
import { exact, rounded } from "../format.ts";

type Color = [red: number, green: number, blue: number];

const NEGATIVE: Color = [33, 102, 172];
const ZERO: Color = [247, 247, 247];
const POSITIVE: Color = [178, 24, 43];
const NOT_FINITE: Color = [0, 200, 0];
export const HIGHEST_LEVEL = 127;
const NOT_FINITE_LEVEL = 128;
const GAP_LEVEL = 129;

const TALLEST = 320;
const LOWEST = 96;

export function heatColor(level: number): number[] {
  const end = level < 0 ? NEGATIVE : POSITIVE;
  const share = Math.abs(level) / HIGHEST_LEVEL;
  return ZERO.map((part, index) => part + share * ((end[index] ?? 0) - part));
}

function paint(canvas: HTMLCanvasElement, { width, height, channels, levels }: TensorImage) {
  const pixels = new ImageData(width, height);
  for (let index = 0; index < width * height; index++) {
    const own = levels.slice(index * channels, (index + 1) * channels);
    if (own[0] === GAP_LEVEL) continue;
    const color = channels === 1 ? heatColor(own[0] ?? 0) : own.map((level) => 128 + level);
    pixels.data.set([...(own.includes(NOT_FINITE_LEVEL) ? NOT_FINITE : color), 255], 4 * index);
  }
  canvas.width = width;
  canvas.height = height;
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
}

function caption({ filters, channels, rows, columns, width, height, levels }: TensorImage): string {
  const size = `${exact(rows)}×${exact(columns)}`;
  const parts = filters
    ? [`${exact(filters)} filters of ${size}, each at full contrast.`]
    : [`${size}.`];
  if (channels === 3) parts.push("Input channels 0, 1 and 2 are red, green and blue.");
  if (!filters && (width < columns || height < rows)) {
    parts.push("A pixel shows the element that is farthest from zero among those it covers.");
  }
  if (levels.includes(NOT_FINITE_LEVEL)) parts.push("Green is NaN or infinite.");
  return parts.join(" ");
}

function scale({ filters, limit }: TensorImage) {
  if (filters || !limit) return null;
  const colors = [NEGATIVE, ZERO, POSITIVE].map((color) => `rgb(${color.join()})`);
  return html`<div class="scale"><span>${rounded(-limit)}</span>
    <i .style=${`background:linear-gradient(to right,${colors.join()})`}></i>
    <span>${rounded(limit)}</span></div>`;
}

const painters = new WeakMap<TensorImage, (canvas?: Element) => void>();

export function tensorImage(image: TensorImage) {
  // Lit calls a ref again only when it is another function.
  const painter =
    painters.get(image) ?? ((canvas) => canvas && paint(canvas as HTMLCanvasElement, image));
  painters.set(image, painter);
  const { width, height, filters } = image;
  const size = filters
    ? `aspect-ratio:${width}/${height};max-width:${(TALLEST * width) / height}px`
    : `aspect-ratio:${width}/${height};min-height:${LOWEST}px;max-height:${TALLEST}px`;
  const text = caption(image);
  return html`<figure class="tensor-image">
    <canvas role="img" aria-label=${text} .style=${size} ${ref(painter)}></canvas>
    ${scale(image)}<figcaption class="muted">${text}</figcaption>
  </figure>`;
}
