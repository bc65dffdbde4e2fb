// What the tests of the released surface share. They say what programs and users may rely on, so a
// release adds to them, and nothing else changes them.
import path from "node:path";
import { onnxModel } from "../support/onnx.ts";

/** NETLOUPE_DIST runs these tests against another build, such as that of a release. */
export const dist = process.env.NETLOUPE_DIST ?? path.resolve(import.meta.dirname, "../../dist");

/** x → dense → act → y. The weight w is 4×3, and holds 0, 1, … 11. */
export function denseModel(weight = (index: number) => index): Buffer {
  const values = Array.from({ length: 12 }, (_, index) => weight(index));
  return onnxModel({
    nodes: [
      { type: "MatMul", name: "dense", inputs: ["x", "w"], outputs: ["h"] },
      { type: "Relu", name: "act", inputs: ["h"], outputs: ["y"] },
    ],
    weights: [{ name: "w", dims: [4, 3], values }],
    inputs: { x: ["batch", 4] },
    outputs: ["y"],
  });
}

/** Its weight lies in the file weights.data. */
export const splitModel = onnxModel({
  nodes: [{ type: "Add", name: "add", inputs: ["x", "bias"], outputs: ["y"] }],
  weights: [{ name: "bias", dims: [2], external: { location: "weights.data" } }],
  inputs: { x: [2] },
  outputs: ["y"],
});
export const splitData = Buffer.from(Float32Array.of(1.5, 2.5).buffer);

/** One node of an operator that only `customTable` knows. */
export const customModel = onnxModel({
  nodes: [{ type: "MyConv", name: "mine", inputs: ["x", "w"], outputs: ["y"] }],
  weights: [{ name: "w", dims: [4, 3, 3, 3], values: new Float32Array(108).fill(1) }],
  inputs: { x: [1, 3, 9, 9] },
  outputs: ["y"],
});

/** A user's table, as written for version 1. */
export const customTable = JSON.stringify([
  {
    name: "MyConv",
    category: "layer",
    description: "Our own convolution.",
    inputs: [{ name: "image" }, { name: "filters" }],
    outputs: [{ name: "features" }],
    attributes: [{ name: "stride", default: [2, 2] }],
    kind: "convolution",
    parameters: { layout: "NCHW", weight_layout: "OIHW", strides: "@stride" },
  },
]);
