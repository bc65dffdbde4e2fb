// A file of weights as one picture: the open rows of its tree, and beside them the treemap.
import type { Document, ModuleRow, TreemapColor } from "#wasm/seam.js";
import type { Size } from "../picture/camera.ts";
import { escaped, tag } from "../picture/xml.ts";
import { fitted, paintOf, treemapMarkup } from "./markup.ts";

const ROW_HEIGHT = 16;
const INDENT = 10;
const NAME_WIDTH = 250;
const MAP = { x: 620, width: 560, leastHeight: 400, mostHeight: 800 };
const COLUMNS = [
  { key: "shape", title: "Shape", x: 260, width: 100 },
  { key: "type", title: "Type", x: 365, width: 110 },
  { key: "parameters", title: "Params", x: 510, isNumber: true },
  { key: "bytes", title: "Bytes", x: 570, isNumber: true },
  { key: "bitsPerWeight", title: "Bits", x: 602, isNumber: true },
] as const;

function lineMarkup(line: number, name: string, indent: number, row?: ModuleRow): string {
  const y = line * ROW_HEIGHT + 11;
  const weight = row?.value == null ? "bold" : undefined;
  const cells = COLUMNS.map((column) => {
    const text = row?.[column.key] ?? column.title;
    const isNumber = "isNumber" in column;
    const place = { x: column.x, y, class: isNumber ? "nl-cell" : "nl-key" };
    return tag("text", place, escaped(isNumber ? text : fitted(text, column.width)));
  });
  const label = escaped(fitted(name, NAME_WIDTH - indent));
  return tag("text", { x: indent, y, "font-weight": weight }, label) + cells.join("");
}

function colorMarkup({ paint, label }: TreemapColor, x: number, y: number): string {
  const swatch = tag("rect", { x, y, width: 10, height: 10, rx: 2, ...paintOf(paint) });
  return swatch + tag("text", { x: x + 14, y: y + 9 }, escaped(fitted(label, 120)));
}

export function weightsPicture(
  document: Document,
  column: string | null,
): Size & { markup: string } {
  const rows = document.moduleRows();
  const lines = rows.map((row, index) => {
    const name = row.repeats > 0 ? `${row.label} ×${row.repeats}` : row.label;
    return lineMarkup(index + 1, name, row.depth * INDENT, row);
  });
  const treeHeight = (rows.length + 1) * ROW_HEIGHT;
  const mapHeight = Math.min(Math.max(treeHeight, MAP.leastHeight), MAP.mostHeight);
  const { cells, colors } = document.treemap(MAP.width, mapHeight, column);
  const key = colors.map((color, index) =>
    colorMarkup(color, (index % 4) * 140, mapHeight + 8 + Math.floor(index / 4) * ROW_HEIGHT),
  );
  const map = tag("g", { transform: `translate(${MAP.x} 0)` }, treemapMarkup(cells) + key.join(""));
  return {
    width: MAP.x + MAP.width,
    height: Math.max(treeHeight, mapHeight + 8 + Math.ceil(colors.length / 4) * ROW_HEIGHT),
    markup: `${[lineMarkup(0, "Name", 0), ...lines, map].join("\n")}\n`,
  };
}
