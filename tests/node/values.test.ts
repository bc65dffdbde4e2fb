import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { amount } from "../../web/src/cli/amounts.ts";
import { oneWeightModel } from "../support/onnx.ts";
import { profileSample, residualBlock } from "../support/residual-block.ts";
import { netloupe, sample, savedWeight, scratch } from "./support.ts";

test("layers --json has the times, and what has no node", (t) => {
  const at = scratch(t, { "m.onnx": residualBlock(), "p.txt": profileSample("eval_perf.txt") });
  const plain = JSON.parse(netloupe("layers", at("m.onnx"), "--json").stdout);
  assert.partialDeepStrictEqual(plain.totals, { parameters: 64, macs: 2048, weight_bytes: 256 });
  assert.equal(plain.profile, undefined);

  const call = ["layers", at("m.onnx"), "--profile", at("p.txt")];
  const { layers, profile } = JSON.parse(netloupe(...call, "--json", "--sort", "time").stdout);
  assert.partialDeepStrictEqual(layers, [
    { graph: 0, node: 5, name: "pool", time_us: 900, ran_on: "CPU" },
    { graph: 0, node: 0, type: "Conv", macs: 1024, time_us: 120, ran_on: "NPU" },
    { node: 1, time_us: null },
  ]);
  assert.partialDeepStrictEqual(profile, {
    total_us: 1104,
    matched_us: 1100,
    unmatched: [{ name: "InputOperator:x", time_us: 4 }],
  });
  assert.equal(netloupe(...call, "-o", at("p.txt")).status, 2);
  const other = netloupe("layers", sample("onnx/convnet.onnx"), "--profile", at("p.txt"));
  assert.equal(other.status, 1);
  assert.match(other.stderr, /p.txt: this is a profile of another model/);
});

test("budgets have units", () => {
  const given = ["300000", "300,000", "2M", "1.5 G", "512KiB", "4MB", "2mib", "1e6", "3 GMACs"];
  assert.deepEqual(
    given.map((text) => amount("max", text)),
    [3e5, 3e5, 2e6, 1.5e9, 2 ** 19, 4e6, 2 ** 21, 1e6, 3e9],
  );
  for (const text of ["", "lots", "-1", "1,5M", "2X"]) {
    assert.throws(() => amount("max", text), /must be like/);
  }
});

test("tensor saves a slice, and never stored numbers as dequantised ones", (t) => {
  const at = scratch(t, {
    "floats.onnx": oneWeightModel({ dims: [3, 2], values: [1, 2, 3, 4, 5, 6] }),
    "bytes.onnx": oneWeightModel({ type: "int8", dims: [2, 2], values: [1] }),
  });
  assert.equal(savedWeight(at("floats.onnx"), "--slice", "1"), 4);
  const refused = netloupe("tensor", at("bytes.onnx"), "w", "--dequantize", "-o", at("w.npy"));
  assert.match(refused.stderr, /can't be dequantised: no scales are known/);
  assert.equal(refused.status, 1);
  assert.ok(!fs.existsSync(at("w.npy")));
});

test("inspect says how to feed a model, or that the file doesn't say", () => {
  const stated = netloupe("inspect", sample("tflite/metadata.tflite")).stdout;
  assert.match(stated, /Colour order +RGB\n +Mean +127.5\n +Deviation +64, 65, 66\n +Your part/);
  assert.match(stated, /Labels +2 from labels.txt: apple, pear/);
  const unstated = netloupe("inspect", sample("onnx/convnet.onnx")).stdout;
  assert.match(unstated, /Layout +NCHW, inferred.*\n +Colour order +not stated/);
  // The network inside the compiler's wrapper calls its input "inner".
  assert.match(netloupe("inspect", sample("om/hiai_compiled.om")).stdout, /Inputs\n +x +float32/);
});
