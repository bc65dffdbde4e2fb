// The SVG of one box. Its size and rows come from src/scene/box_size.cpp. Its parts have no transform
// of their own, since a browser would then sort each box into layers again on every frame.
import type { BadgeItem, BoxItem as Box, RowItem as Row } from "#wasm/seam.js";
import { classes, escaped, tag } from "./xml.ts";

const PADDING = 7;
const RADIUS = 5;
const TERMINAL_RADIUS = 9;
const SUMMARY_GAP = 6;
const BADGE_HEIGHT = 12;
/** An exported picture has this much room beside the scene. */
const LEFTMOST_NOTE = -20;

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
  return row.kind === "title" || row.kind === "detail";
}

function badgesWidth(box: Box): number {
  return (box.exception?.width ?? 0) + (box.more?.width ?? 0);
}

function rowText(box: Box, row: Row, element: "text" | "tspan"): string {
  // Lines under the title tuck up against it.
  const lift = row.kind === "detail" ? 1 : 0;
  const y = box.y + row.top + Math.floor(row.height / 2) + 4 - lift;
  const words = (name: string, x: number, text: string, more = "") =>
    text && tag(element, { class: name || undefined, x: box.x + x, y }, escaped(text) + more);
  const inferred = row.inferred && "nl-inferred";
  switch (row.kind) {
    case "title": {
      const room = box.width - badgesWidth(box) - (box.kind === "tab" ? 12 : 0);
      const summary =
        row.right && tag("tspan", { class: "nl-summary", dx: SUMMARY_GAP }, escaped(row.right));
      return words("nl-title", room / 2, row.left, summary);
    }
    case "detail":
      return words(classes("nl-detail", inferred), box.width / 2, row.left);
    case "activation":
      return words("nl-strong", box.width / 2, row.left);
    default:
      return (
        words(row.kind === "attribute" ? "nl-key" : "", PADDING, row.left) +
        words(
          classes("nl-cell", row.kind === "weight" && "nl-key", inferred),
          box.width - PADDING,
          row.right,
        )
      );
  }
}

function boxText(box: Box): string {
  const element = box.rows.length === 1 ? "text" : "tspan";
  const text = box.rows.map((row) => rowText(box, row, element)).join("");
  return element === "text" ? text : tag("text", {}, text);
}

/** A cell for each member of a stack, which opens it. */
function memberCells(box: Box, row: Row): string {
  const differing = box.differing ?? [];
  const pitch = (box.width - 2 * PADDING) / differing.length;
  const width = (pitch - Math.min(pitch / 3, 2)).toFixed(1);
  const cells = (name: string, wanted: number) => {
    const cell = (index: number) =>
      `M${(box.x + PADDING + index * pitch).toFixed(1)} ${box.y + row.top + 2}h${width}v12h-${width}z`;
    const d = differing.map((differs, index) => (differs === wanted ? cell(index) : "")).join("");
    return d && tag("path", { class: name, d });
  };
  return cells("nl-members", 0) + cells("nl-members differs", 1);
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
  if (row.kind === "members") return memberCells(box, row);
  return row.kind === "mix" ? mixBar(box, row) : "";
}

function badge(name: string, { text, width }: BadgeItem, x: number, y: number): string {
  return tag(
    "g",
    { class: `nl-badge ${name}` },
    tag("rect", { x, y, width, height: BADGE_HEIGHT, rx: 3 }) +
      tag("text", { x: x + width / 2, y: y + 9 }, escaped(text)),
  );
}

function titleBadges(box: Box): string {
  const right = box.x + box.width - (box.kind === "group" ? 21 : 3);
  const y = box.y + 3;
  return (
    (box.exception ? badge("unusual", box.exception, right - badgesWidth(box), y) : "") +
    (box.more ? badge("nl-more", box.more, right - box.more.width, y) : "")
  );
}

/** An overlay's note takes no room in the layout: it sits on the border, left of the arrowhead. */
function note(box: Box): string {
  if (!box.note) return "";
  const clear = Math.min(box.x + 3, box.x + box.width / 2 - 6 - box.note.width);
  const x = box.x < 0 ? clear : Math.max(clear, LEFTMOST_NOTE);
  return badge("nl-note", box.note, x, box.y - BADGE_HEIGHT + 2);
}

/** What lies behind the body: a stack for what holds more nodes, and rings for emphasis. */
function backdrop(box: Box): string {
  const isRinged = box.emphasis === "selected" || box.emphasis === "matched";
  return (
    (box.stacked ? outline({ ...box, x: box.x + 3, y: box.y + 3 }, "nl-body") : "") +
    (isRinged ? outline(box, "nl-ring", 3) : "") +
    (box.focused ? outline(box, "nl-focus", isRinged ? 7 : 4) : "")
  );
}

function decoration(box: Box): string {
  if (box.kind === "output") return outline(box, "nl-inner", -2.5);
  if (isTerminal(box) || box.kind === "notice") return "";
  const heading = box.rows.findLast(isHeading);
  const tint =
    band(box, "nl-tint", 0, heading ? heading.top + heading.height : 0) + titleBadges(box);
  if (box.kind === "node") return tint;
  const minus = `M${box.x + box.width - 17} ${box.y + 9}h8`;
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
      boxText(box) +
      note(box),
  );
}
