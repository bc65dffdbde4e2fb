// How opening a zip grows with the number of its files.
import path from "node:path";
import { zipSync } from "fflate";
import { onnxModel } from "../../tests/support/onnx.ts";
import { percentile } from "./browser.ts";
import { root } from "./models.ts";

/** The median milliseconds to open a model that has each of its weights in a file of its own. */
export async function zipOpening(files: number, runs: number): Promise<number> {
  const { openModel } = await import(path.join(root, "dist/core.js"));
  const names = Array.from({ length: files }, (_, index) => `w${index}`);
  const weights = names.map((name) => ({ name, dims: [1], external: { location: name } }));
  const nodes = names.map((name) => ({ type: "Relu", inputs: [name], outputs: [`${name}.out`] }));
  const bytes = zipSync({
    "model.onnx": onnxModel({ nodes, weights }),
    ...Object.fromEntries(names.map((name) => [name, new Uint8Array(4)])),
  });
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    const session = await openModel({ name: "model.zip", bytes });
    times.push(performance.now() - start);
    if (session.model().companions.length !== files) throw new Error("Weights were not found.");
    session.close();
  }
  return percentile(times, 0.5);
}
