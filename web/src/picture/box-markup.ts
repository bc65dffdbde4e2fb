// The SVG of one box. Its size and rows come from src/scene/face.cpp. Its parts have no transform
// of their own, since a browser would then sort each box into layers again on every frame.
import type { Box, Row } from "./items.ts";
import { classes, escaped, tag } from "./xml.ts";

const PADDING = 8;
const RADIUS = 6;
const TERMINAL_RADIUS = 12;

function isTerminal(box: Box): boolean {
  return box.kind === "input" || box.kind === "output" || box.kind === "captured";
}

function outline(box: Box, name: string, outset = 0): string {
  return tag("rect", {
    class: name,
    x: box.x - outset,
    y: box.y - outset,
    width: box.width + 2 * outset,
    height: box.height + 2 * outset,
    rx: (isTerminal(box) ? TERMINAL_RADIUS : RADIUS) + outset,
  });
}

/** A full-width band, rounded where it meets the top or the bottom of the box. */
function band(box: Box, name: string, top: number, bottom: number): string {
  const upper = top === 0 ? RADIUS : 0;
  const lower = bottom === box.height ? RADIUS : 0;
  const corner = (radius: number, x: number, y: number) =>
    radius ? `a${radius} ${radius} 0 0 1 ${x * radius} ${y * radius}` : "";
  const d =
    `M${box.x} ${box.y + top + upper}${corner(upper, 1, -1)}h${box.width - 2 * upper}` +
    `${corner(upper, 1, 1)}v${bottom - top - upper - lower}${corner(lower, -1, 1)}` +
    `h${2 * lower - box.width}${corner(lower, -1, -1)}z`;
  return tag("path", { class: name, d });
}

function isHeading(row: Row): boolean {
  return row.kind === "title" || row.kind === "detail" || row.kind === "note";
}

function rowText(box: Box, row: Row, element: "text" | "tspan"): string {
  // Lines under the title tuck up against it.
  const lift = isHeading(row) && row.top > 0 ? 4 : 0;
  const y = box.y + row.top + Math.floor(row.height / 2) + 4 - lift;
  const words = (name: string, x: number, text: string) =>
    text && tag(element, { class: name || undefined, x: box.x + x, y }, escaped(text));
  switch (row.kind) {
    case "title": {
      const room = box.width - (box.badge?.width ?? 0) - (box.kind === "tab" ? 12 : 0);
      return words("nl-title", room / 2, row.left);
    }
    case "detail":
      return words("nl-detail", box.width / 2, row.left);
    case "note":
    case "activation":
      return words("nl-strong", box.width / 2, row.left);
    default:
      return (
        words(row.kind === "attribute" ? "nl-key" : "", PADDING, row.left) +
        words(row.kind === "weight" ? "nl-cell nl-key" : "nl-cell", box.width - PADDING, row.right)
      );
  }
}

function boxText(box: Box): string {
  if (box.rows.length === 1) return rowText(box, box.rows[0], "text");
  return tag("text", {}, box.rows.map((row) => rowText(box, row, "tspan")).join(""));
}

/** A bar whose stretches show how many of a group's nodes are of each category. */
function mixBar(box: Box, row: Row): string {
  const shares = box.mix ?? [];
  const total = shares.reduce((sum, share) => sum + share.nodes, 0);
  let x = box.x + PADDING;
  let bar = "";
  for (const share of shares) {
    const width = ((box.width - 2 * PADDING) * share.nodes) / total;
    const d = `M${x.toFixed(1)} ${box.y + row.top + 2}h${width.toFixed(1)}`;
    bar += tag("path", { class: `nl-mix is-${share.paint}`, d });
    x += width;
  }
  return bar;
}

function rowBackground(box: Box, row: Row): string {
  const bottom = row.top + row.height;
  if (row.emphasis) return band(box, `nl-row ${row.emphasis}`, row.top, bottom);
  if (row.kind === "activation") return band(box, "nl-band", row.top, bottom);
  if (row.kind === "subgraph") return band(box, "nl-subgraph", row.top, bottom);
  return row.kind === "mix" ? mixBar(box, row) : "";
}

function badge(box: Box): string {
  if (!box.badge) return "";
  const { width, unusual } = box.badge;
  const x = box.x + box.width - width - 5;
  return tag(
    "g",
    { class: classes("nl-badge", unusual && "unusual") },
    tag("rect", { x, y: box.y + 5.5, width, height: 13, rx: 3 }) +
      tag("text", { x: x + width / 2, y: box.y + 15 }, escaped(box.rows[0].right)),
  );
}

/** What lies behind the body: a stack for what holds more nodes, and rings for emphasis. */
function backdrop(box: Box): string {
  const isRinged = box.emphasis === "selected" || box.emphasis === "matched";
  const isStack = box.kind === "group" || box.rows.some((row) => row.kind === "subgraph");
  return (
    (isStack ? outline({ ...box, x: box.x + 3, y: box.y + 3 }, "nl-body") : "") +
    (isRinged ? outline(box, "nl-ring", 3) : "") +
    (box.focused ? outline(box, "nl-focus", isRinged ? 7 : 4) : "")
  );
}

function decoration(box: Box): string {
  if (box.kind === "output") return outline(box, "nl-inner", -2.5);
  if (isTerminal(box) || box.kind === "notice") return "";
  const heading = box.rows.findLast(isHeading) ?? box.rows[0];
  const tint = band(box, "nl-tint", 0, heading.top + heading.height);
  if (box.kind === "node") return tint + badge(box);
  const minus = `M${box.x + box.width - 17} ${box.y + 12}h8`;
  const d = box.kind === "tab" ? minus : `${minus}m-4-4v8`;
  return tint + tag("path", { class: "nl-sign", d });
}

export function boxMarkup(box: Box): string {
  const isGroup = box.kind === "group" || box.kind === "tab";
  const attributes = {
    class: classes(
      `nl-box nl-${box.kind} is-${box.paint}`,
      box.emphasis,
      box.auxiliary && "auxiliary",
      box.focused && "focused",
    ),
    color: box.color,
    "data-node": box.kind === "node" ? box.id : undefined,
    "data-value": isTerminal(box) ? box.id : undefined,
    "data-group": isGroup ? box.id : undefined,
  };
  return tag(
    "g",
    attributes,
    backdrop(box) +
      outline(box, "nl-body") +
      box.rows.map((row) => rowBackground(box, row)).join("") +
      decoration(box) +
      boxText(box),
  );
}
