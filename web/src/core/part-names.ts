// The WebAssembly code comes in parts: the core, one part for each format, and one for each group
// of methods in wasm/parts.json. A method that is not listed there is in "tools".
import groups from "../../../wasm/parts.json" with { type: "json" };

export const methodParts = Object.keys(groups).filter((part) => part !== "core");

const partByMethod = new Map(
  Object.entries(groups).flatMap(([part, methods]) => methods.map((method) => [method, part])),
);

export function partOfMethod(method: string): string {
  return partByMethod.get(method) ?? "tools";
}
