// The colours that a page uses, in whatever notation.
import { type ColorName, type CustomColors, colorNames } from "../picture/palette.ts";
import type { Theme } from "../picture/types.ts";

let pixel: OffscreenCanvasRenderingContext2D | null | undefined;

/** Red, green, blue and alpha, from 0 to 255. Painting it lets the browser do the parsing. */
function channelsOf(color: string): number[] {
  // Most computed colours have this form, and a canvas is slow to make.
  const plain = /^rgb\((\d+), (\d+), (\d+)\)$/.exec(color);
  if (plain) return [...plain.slice(1).map(Number), 255];
  pixel ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!pixel) return [0, 0, 0, 0];
  pixel.clearRect(0, 0, 1, 1);
  // A colour that can't be parsed leaves this one in place.
  pixel.fillStyle = "transparent";
  pixel.fillStyle = color;
  pixel.fillRect(0, 0, 1, 1);
  return [...pixel.getImageData(0, 0, 1, 1).data];
}

/** Whether the colour is light or dark; undefined for one that is mostly transparent. */
export function shadeOf(color: string): Theme | undefined {
  if (color === "" || color === "rgba(0, 0, 0, 0)") return undefined;
  const [red = 0, green = 0, blue = 0, alpha = 0] = channelsOf(color);
  if (alpha < 128) return undefined;
  return 0.3 * red + 0.59 * green + 0.11 * blue < 128 ? "dark" : "light";
}

const customColor = (host: Element, name: ColorName) =>
  getComputedStyle(host).getPropertyValue(`--netloupe-${name}`).trim();

/** The theme whose other colours can be read together with the page's own, if it has set any. */
export function themeOfCustomColors(host: Element): Theme | undefined {
  const ground = shadeOf(customColor(host, "surface")) ?? shadeOf(customColor(host, "background"));
  const text = shadeOf(customColor(host, "text"));
  return ground ?? (text && (text === "dark" ? "light" : "dark"));
}

/** The page's own colours, written so that any program that reads SVG knows them. */
export function customColors(host: Element): CustomColors {
  const entries = colorNames.flatMap((name) => {
    const color = customColor(host, name);
    const [red, green, blue, alpha = 0] = color ? channelsOf(color) : [];
    if (alpha === 0) return [];
    const opaque = alpha === 255;
    return [
      [
        name,
        opaque
          ? `rgb(${red},${green},${blue})`
          : `rgba(${red},${green},${blue},${(alpha / 255).toFixed(2)})`,
      ],
    ];
  });
  return Object.fromEntries(entries);
}
