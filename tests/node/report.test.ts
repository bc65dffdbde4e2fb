import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { oneWeightModel } from "../support/onnx.ts";
import { formats, mainSample } from "../support/samples.ts";
import { netloupe, sample, scratch } from "./support.ts";

/** All that the report holds of the model. */
function packedModel(report: string): Buffer {
  const pieces = [...fs.readFileSync(report, "utf8").matchAll(/data-file="src">([^<]*)</g)];
  return gunzipSync(Buffer.concat(pieces.map(([, text = ""]) => Buffer.from(text, "base64"))));
}

const values = Float32Array.from({ length: 4096 }, (_, index) => Math.sin(index + 1));
const weights = Buffer.from(values.buffer);

function pairsOfWeightsIn(bytes: Buffer): number {
  const starts = Array.from({ length: values.length / 2 }, (_, index) => 8 * index);
  return starts.filter((start) => bytes.includes(weights.subarray(start, start + 8))).length;
}

const places = {
  "the model's file": { "model.onnx": oneWeightModel({ dims: [64, 64], values }) },
  "a companion": {
    "model.onnx": oneWeightModel({ dims: [64, 64], external: { location: "model.data" } }),
    "model.data": weights,
  },
};

for (const [place, files] of Object.entries(places)) {
  test(`a report holds none of the weights in ${place}, unless it is asked to`, (t) => {
    const at = scratch(t, files);
    const report = (...flags: string[]) => {
      const run = netloupe("render", at("model.onnx"), "-o", at("report.html"), ...flags);
      assert.equal(run.status, 0, run.stderr);
      return packedModel(at("report.html"));
    };
    assert.equal(pairsOfWeightsIn(report()), 0);
    assert.ok(report("--embed-weights").includes(weights));
  });
}

for (const format of formats) {
  test(`a report of ${format} is made without its weights`, (t) => {
    const report = scratch(t)("report.html");
    const run = netloupe("render", sample(mainSample(format)), "-o", report);
    assert.equal(run.status, 0, run.stderr);
    assert.match(run.stderr, /The weights are left out of this report/);
    assert.match(packedModel(report).toString(), new RegExp(`"format":"${format}"`));
  });
}

test("flags that don't suit the output are refused", (t) => {
  const at = scratch(t);
  const model = sample(mainSample("onnx"));
  for (const call of [
    ["render", model, "-o", at("a.svg"), "--embed-weights"],
    ["render", model, "-o", at("a.html"), "--heat", "macs"],
    ["compare", model, model, "-o", at("a.html"), "--json"],
  ]) {
    assert.equal(netloupe(...call).status, 2, call.join(" "));
  }
  assert.deepEqual(fs.readdirSync(at(".")), []);
});
