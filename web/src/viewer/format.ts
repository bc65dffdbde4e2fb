// Numbers and names as the panels and the command show them.
import type { GraphSummary, Scalar, ValueSummary } from "../core/types.ts";

const threeDigits = (value: number) => Number(value.toPrecision(3));

/** A count with every digit, such as 138,357,544. */
export function exact(count: Scalar): string {
  // Not Intl.NumberFormat, whose first use takes longer than opening a small model.
  const [whole = "", ...fraction] = String(count).split(".");
  return [whole.replace(/\B(?=(\d{3})+$)/g, ","), ...fraction].join(".");
}

function scaled(amount: Scalar, base: number, units: string[]): string {
  let value = Number(amount);
  let unit = 0;
  for (; value >= 999.5 && unit < units.length - 1; unit++) value /= base;
  return `${threeDigits(value)}${units[unit]}`;
}

export const compact = (count: Scalar) => scaled(count, 1000, ["", " K", " M", " G", " T", " P"]);
export const byteSize = (bytes: Scalar) =>
  scaled(bytes, 1024, [" B", " KiB", " MiB", " GiB", " TiB"]);

export const duration = (microseconds: number) => scaled(microseconds, 1000, [" µs", " ms", " s"]);

/** It is rounded down, so that nearly all never reads as 100%. */
export const percent = (part: number, whole = 1) => `${Math.floor((1000 * part) / whole) / 10}%`;

export function plural(count: number, noun: string): string {
  return `${exact(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Whole numbers keep every digit; others keep six. */
export function rounded(value: Scalar | null): string {
  if (typeof value !== "number") return value ?? "–";
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));
}

export const graphTitle = (graph: Pick<GraphSummary, "id" | "name">) =>
  graph.name || (graph.id === 0 ? "main" : `graph ${graph.id}`);

export const valueTitle = (value: Pick<ValueSummary, "id" | "name">) =>
  value.name || `#${value.id}`;
