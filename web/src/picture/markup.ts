// The one way from scene items to SVG, for the live view, for export and for the command.
import type { CoarseShapes, FrameItem, LabelItem, LineItem, SceneItems } from "#wasm/seam.js";
import { boxMarkup } from "./box-markup.ts";
import { classes, escaped, tag } from "./xml.ts";

/** From back to front. Each string is one element. */
export type Layers = string[][];
export const LAYER_COUNT = 7;

const ARROW_LENGTH = 4.5;
const ARROW_HALF_WIDTH = 3;
const LABEL_LINE_HEIGHT = 11;

function frameMarkup(frame: FrameItem): string {
  return tag("rect", { class: "nl-frame", ...frame, rx: 9 });
}

function curvesPath(tenths: Int32Array): string {
  const point = (index: number) => `${(tenths[index] ?? 0) / 10} ${(tenths[index + 1] ?? 0) / 10}`;
  let path = "";
  let end = "";
  for (let first = 0; first < tenths.length; first += 8) {
    if (point(first) !== end) path += `M${point(first)}`;
    end = point(first + 6);
    const isStraight = [first, first + 1].some((axis) =>
      [2, 4, 6].every((offset) => tenths[axis + offset] === tenths[axis]),
    );
    path += isStraight ? `L${end}` : `C${point(first + 2)} ${point(first + 4)} ${end}`;
  }
  return path;
}

/** An open arrowhead, so that it can be part of its line's path. */
function arrowPath(tenths: Int32Array): string {
  const [fromX = 0, fromY = 0, tipX = 0, tipY = 0] = Array.from(
    tenths.subarray(-4),
    (tenth) => tenth / 10,
  );
  const angle = Math.atan2(tipY - fromY, tipX - fromX);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const at = (back: number, aside: number) =>
    `${+(tipX - cos * back - sin * aside).toFixed(1)} ${+(tipY - sin * back + cos * aside).toFixed(1)}`;
  const barb = ARROW_LENGTH + 1;
  return `M${at(barb, ARROW_HALF_WIDTH)}L${at(1, 0)}L${at(barb, -ARROW_HALF_WIDTH)}`;
}

function lineMarkup(line: LineItem, curves: Int32Array): string {
  const tenths = curves.subarray(line.begin, line.end);
  const name = classes("nl-line", line.emphasis);
  const arrow = line.arrow ? arrowPath(tenths) : "";
  const path = curvesPath(tenths);
  if (line.kind === "data")
    return tag("path", { class: name, "data-edge": line.value, d: path + arrow });
  return tag(
    "g",
    { class: name },
    tag("path", { class: `nl-${line.kind}`, d: path }) + (arrow && tag("path", { d: arrow })),
  );
}

function labelMarkup({ x, y, name, type, shape, inferred, emphasis, value }: LabelItem): string {
  const baseline = y + LABEL_LINE_HEIGHT - 3;
  const text = (content: string, lineY: number, isInferred: boolean) => {
    const style = classes("nl-label", isInferred && "nl-inferred", emphasis);
    return tag("text", { class: style, "data-edge": value, x, y: lineY }, content);
  };
  const typed = (type && `${tag("tspan", { class: "nl-type" }, escaped(type))} `) + escaped(shape);
  if (!name || !typed) return text(escaped(name) || typed, baseline, !name && inferred);
  return tag(
    "g",
    {},
    text(escaped(name), baseline, false) + text(typed, baseline + LABEL_LINE_HEIGHT, inferred),
  );
}

function coarseMarkup(shapes: CoarseShapes | undefined, kind: "strokes" | "blocks"): string[] {
  if (!shapes) return [];
  const transform = `translate(${shapes.x} ${shapes.y})scale(${shapes.cellWidth} ${shapes.cellHeight})`;
  return shapes.batches.map(({ cells, paint, color, emphasis }) => {
    let d = "";
    for (let index = 0; index < cells.length; index += 4) {
      const [x, y, toX, toY] = cells.subarray(index, index + 4);
      d += kind === "blocks" ? `M${x} ${y}H${toX}V${toY}H${x}z` : `M${x} ${y} ${toX} ${toY}`;
    }
    const name = kind === "blocks" ? `nl-blocks is-${paint}` : "nl-line nl-strokes";
    return tag("path", { class: classes(name, emphasis), color, transform, d });
  });
}

export function markup(items: SceneItems): Layers {
  const { lines, curves } = items;
  const draw = (line: LineItem) => lineMarkup(line, curves);
  const isLit = (line: LineItem) => line.emphasis === "selected" || line.emphasis === "matched";
  return [
    items.frames.map(frameMarkup),
    coarseMarkup(items.strokes, "strokes"),
    lines.filter((line) => !isLit(line)).map(draw),
    lines.filter(isLit).map(draw),
    items.labels.map(labelMarkup),
    coarseMarkup(items.blocks, "blocks"),
    items.boxes.map(boxMarkup),
  ];
}
