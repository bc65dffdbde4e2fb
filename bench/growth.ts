// How the time of check and of loading a profile grows with ten times the work.
//   node bench/growth.ts [FINDINGS] [EVENTS]     (2,000 and 1,000,000), after scripts/build
import path from "node:path";
import { onnxModel } from "../tests/support/onnx.ts";
import type * as Core from "../web/src/core/index.ts";

const { openModel }: typeof Core = await import(path.join(import.meta.dirname, "../dist/core.js"));

const KERNELS = 1000;
const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);

function milliseconds(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** All the findings are at one node, which is the hard case. */
async function check(findings: number): Promise<number> {
  const weights = upTo(findings).map((index) => ({
    name: `w${index}`,
    dims: [2],
    values: [1, NaN],
  }));
  const nodes = [{ type: "Sum", inputs: weights.map(({ name }) => name), outputs: ["y"] }];
  const session = await openModel([{ name: "sum.onnx", bytes: onnxModel({ nodes, weights }) }]);
  return milliseconds(() => [...session.run({ kind: "check" })]);
}

async function profile(events: number): Promise<number> {
  const nodes = upTo(KERNELS).map((index) => ({
    type: "Relu",
    name: `relu${index}`,
    inputs: [`v${index}`],
    outputs: [`v${index + 1}`],
  }));
  const shape = [{ float: [1, 64, 56, 56] }];
  const args = { op_name: "Relu", input_type_shape: shape, output_type_shape: shape };
  const kernels = nodes.map(({ name }, ts) => ({
    cat: "Node",
    dur: 1,
    ts,
    name: `${name}_kernel_time`,
    args,
  }));
  const run = JSON.stringify([...kernels, { cat: "Session", name: "model_run" }]).slice(1, -1);
  const trace = Buffer.from(`[${upTo(events / KERNELS).map(() => run)}]`);
  const session = await openModel([{ name: "chain.onnx", bytes: onnxModel({ nodes }) }]);
  const read = (offset: number, into: Uint8Array) => void trace.copy(into, 0, offset);
  return milliseconds(() =>
    session.loadProfile({ name: "trace.json", bytes: { size: trace.length, read } }),
  );
}

const [findings = 2000, events = 1_000_000] = process.argv.slice(2).map(Number);
for (const [what, measure, size] of [
  ["findings", check, findings],
  ["events", profile, events],
] as const) {
  await measure(size / 10);
  const [small, large] = [await measure(size / 10), await measure(size)];
  const times = `${small.toFixed(1)} ms and ${large.toFixed(1)} ms`;
  console.log(
    `${size / 10} and ${size} ${what}: ${times}, ${(large / small).toFixed(1)} times as long`,
  );
}
