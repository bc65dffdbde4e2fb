import type { SizedValue } from "../core/types.ts";
import { exact, valueTitle } from "../viewer/format.ts";
import { printable } from "./output.ts";

/** An indented line for each value: its bytes, type, shape and name. */
export function valueLines(values: SizedValue[]): string[] {
  const rows = values.map((value) => ({
    size: value.bytes === null ? "?" : `${exact(value.bytes)} B`,
    type: printable(`${value.dtype} ${value.shape || "?"}`),
    name: printable(valueTitle(value)),
  }));
  const widest = (column: "size" | "type") =>
    rows.reduce((width, row) => Math.max(width, row[column].length), 0);
  const [sizeWidth, typeWidth] = [widest("size"), widest("type")];
  return rows.map(
    ({ size, type, name }) => `  ${size.padStart(sizeWidth)}  ${type.padEnd(typeWidth)}  ${name}`,
  );
}
