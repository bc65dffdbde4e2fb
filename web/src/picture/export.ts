// The whole graph as a self-contained SVG file. It needs no DOM.
import type { Remote } from "comlink";
import type { Size } from "./camera.ts";
import { legendMarkup } from "./legend.ts";
import { type CustomColors, colorOf } from "./palette.ts";
import type { Renderer } from "./renderer.ts";
import { exportStyles } from "./styles.ts";
import { defaultViewOptions, type ExportRequest } from "./types.ts";
import { startTag, tag } from "./xml.ts";

const MARGIN = 24;

type Exporter = Pick<Renderer, "beginExport" | "exportPiece">;

/** `sized` learns the picture's size, and returns the one to declare in its place. */
export async function* svgPieces(
  renderer: Exporter | Remote<Exporter>,
  {
    graph,
    options,
    theme = "light",
    overlay = null,
    colors = {},
  }: ExportRequest & { colors?: CustomColors },
  sized: (natural: Size) => Size = (natural) => natural,
): AsyncGenerator<string> {
  const request = { graph, options: { ...defaultViewOptions, ...options }, overlay };
  const info = await renderer.beginExport(request);
  try {
    const legend = legendMarkup(info, MARGIN);
    const width = Math.max(info.width, legend.width) + 2 * MARGIN;
    const height = legend.height + info.height + 2 * MARGIN;
    const root = startTag("svg", {
      xmlns: "http://www.w3.org/2000/svg",
      class: `netloupe-${theme}`,
      ...sized({ width, height }),
      viewBox: `0 0 ${width} ${height}`,
      "text-rendering": "geometricPrecision",
    });
    const background = tag("rect", {
      width,
      height,
      fill: colors.background ?? colorOf("background", theme),
    });
    // The half pixel puts thin lines on whole pixels.
    yield `${root}>\n<style>\n${exportStyles(theme, colors)}</style>\n${background}\n${legend.markup}` +
      `<g transform="translate(${MARGIN + 0.5} ${MARGIN + legend.height + 0.5})">\n`;
    for (let piece = 0; piece < info.pieces; piece++) {
      yield await renderer.exportPiece(info.export, piece);
    }
    yield "</g>\n</svg>\n";
  } finally {
    await renderer.exportPiece(info.export, info.pieces);
  }
}
