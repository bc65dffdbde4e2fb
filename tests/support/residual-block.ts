// The model that the profiles in tests/profile/samples/ are of.
import fs from "node:fs";
import path from "node:path";
import { onnxModel } from "./onnx.ts";

export function residualBlock(sizes: (number | string)[] = [1, 8, 4, 4]): Buffer {
  const layer = (type: string, name: string, ...inputs: string[]) => ({
    type,
    name,
    inputs,
    outputs: [`${name}_out`],
  });
  return onnxModel({
    nodes: [
      layer("Conv", "conv1", "x", "w"),
      layer("Relu", "relu1", "conv1_out"),
      layer("Conv", "conv2", "relu1_out", "w"),
      layer("Add", "add", "conv2_out", "x"),
      layer("Relu", "relu2", "add_out"),
      layer("GlobalAveragePool", "pool", "relu2_out"),
    ],
    weights: [{ name: "w", dims: [8, 8, 1, 1], values: Array.from({ length: 64 }, (_, i) => i) }],
    inputs: { x: sizes },
    outputs: ["pool_out"],
  });
}

export const profileSample = (name: string) =>
  fs.readFileSync(path.join(import.meta.dirname, "../profile/samples", name));
