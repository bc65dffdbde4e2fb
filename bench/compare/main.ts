// Holds comparing the structure against opening both models, and comparing weights against reading them.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { onnxModel } from "../../tests/support/onnx.ts";
import { generated, root } from "../open/models.ts";

const { values: flags } = parseArgs({
  options: {
    nodes: { type: "string", default: "100000" },
    mebibytes: { type: "string", default: "512" },
    runs: { type: "string", default: "3" },
  },
});

/** The median of each figure. */
function measure(left: string, right: string): (name: string) => number {
  const script = path.join(import.meta.dirname, "measure.ts");
  const runs: Record<string, number>[] = Array.from({ length: Number(flags.runs) }, () =>
    JSON.parse(`${execFileSync(process.execPath, ["--no-warnings", script, left, right])}`),
  );
  return (name) =>
    runs.map((run) => run[name] ?? 0).sort((one, other) => one - other)[runs.length >> 1] ?? 0;
}

function row(...cells: (string | number)[]): void {
  const text = (cell: string | number) =>
    typeof cell === "string" ? cell : cell.toFixed(cell < 10 ? 2 : 0);
  console.log(`| ${cells.map(text).join(" | ")} |`);
}

function table(...titles: string[]): void {
  console.log();
  row(...titles);
  row(...titles.map(() => "---"));
}

table("Graph", "Matches", "Opening both, ms", "Structure, ms", "Ratio");
for (const shape of ["chain", "transformer", "densenet"]) {
  for (const nodes of [Number(flags.nodes) / 10, Number(flags.nodes)]) {
    // With one node more, nothing is found by its hash alone, and the blocks all look alike.
    for (const [title, more] of [
      ["itself", 0],
      ["one node more", 1],
    ] as const) {
      const figure = measure(generated(shape, nodes), generated(shape, nodes + more));
      const [opening, structure] = [figure("opening"), figure("structure")];
      row(
        `${shape}, ${nodes} nodes, ${title}`,
        figure("matched"),
        opening,
        structure,
        structure / opening,
      );
    }
  }
}

const SIDE = 2048;
const TENSOR_BYTES = 4 * SIDE * SIDE;

/** A chain of square products. A MatMul has its output channels last, and Conv has them first. */
function writeChain(name: string, type: "MatMul" | "Conv"): string {
  const file = path.join(root, "build/bench", name);
  const numbers = new Float32Array(SIDE * SIDE);
  const layers = Array.from(
    { length: (Number(flags.mebibytes) * 2 ** 20) / TENSOR_BYTES },
    (_, index) => index,
  );
  fs.writeFileSync(`${file}.data`, "");
  for (const layer of layers) {
    for (let index = 0; index < numbers.length; index++) {
      const place = type === "Conv" ? index : (index % SIDE) * SIDE + Math.floor(index / SIDE);
      numbers[place] = Math.sin(index * (layer + 1.37));
    }
    fs.appendFileSync(`${file}.data`, new Uint8Array(numbers.buffer));
  }
  const kernel = type === "Conv" ? [1, 1] : [];
  const model = onnxModel({
    nodes: layers.map((layer) => ({
      type,
      inputs: [`x${layer}`, `w${layer}`],
      outputs: [`x${layer + 1}`],
    })),
    weights: layers.map((layer) => ({
      name: `w${layer}`,
      dims: [SIDE, SIDE, ...kernel],
      external: { location: `${name}.data`, offset: layer * TENSOR_BYTES },
    })),
    inputs: { x0: [1, SIDE, ...kernel] },
    outputs: [`x${layers.length}`],
  });
  fs.writeFileSync(file, model);
  return file;
}

table(
  "Weights",
  "Bytes alone, ms",
  "Decoding and checking, ms",
  "Comparing, ms",
  "More memory, MiB",
);
const convolutions = writeChain("convolutions.onnx", "Conv");
const products = writeChain("products.onnx", "MatMul");
for (const [title, left, right] of [
  ["convolutions", convolutions, convolutions],
  ["products", products, products],
  ["one against the other", products, convolutions],
] as const) {
  const figure = measure(left, right);
  row(
    `${flags.mebibytes} MiB, ${title}`,
    ...["reading", "checking", "weights", "moreMebibytes"].map(figure),
  );
}
for (const file of [convolutions, products]) {
  fs.rmSync(file);
  fs.rmSync(`${file}.data`);
}
