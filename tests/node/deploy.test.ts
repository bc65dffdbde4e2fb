import assert from "node:assert/strict";
import { test } from "node:test";
import { convnet, netloupe, scratch } from "./support.ts";

const model = convnet("onnx");
const json = (...args: string[]) => JSON.parse(netloupe(...args, "--json").stdout);
const names = (values: { name: string }[]) => values.map(({ name }) => name);

// The first convolution reads 1×3×32×32 floats, and writes 1×4×16×16.
const PEAK_BYTES = (3 * 32 * 32 + 4 * 16 * 16) * 4;

test("memory gives the peak and what is alive then, and layers has it among its totals", () => {
  const report = json("memory", model);
  assert.equal(report.peak_bytes, PEAK_BYTES);
  assert.equal(report.peak.name, "/stem/Conv");
  assert.equal(report.alive.length, 2);
  assert.equal(report.steps.length, 11);
  assert.equal(json("layers", model).totals.peak_activation_bytes, PEAK_BYTES);
  assert.match(netloupe("memory", model).stdout, /^Peak activation memory: 16,384 bytes/);
});

test("--target marks what the list lacks, in the table and in the picture", (t) => {
  const list = scratch(t, { "npu.txt": "\uFEFFconv\r\nRELU\r\nAdd int8\r\n", "none.txt": "" });
  const { target, layers } = json("layers", model, "--target", list("npu.txt"));
  assert.deepEqual([target.supported, target.unsupported, target.hand_overs], [6, 5, 3]);
  assert.equal(layers[5].target, "unsupported");
  const picture = netloupe("render", model, "--target", list("npu.txt"), "-o", "-");
  assert.match(picture.stdout, />unsupported</);
  assert.match(picture.stderr, /Add, 1 node \(float32, but the list has int8\)/);

  const refused = netloupe("layers", model, "--target", list("none.txt"));
  assert.equal(refused.status, 1);
  assert.match(refused.stderr, /none\.txt: it lists no operator/);
});

test("cut gives the totals and the ends of a part", () => {
  const byNodes = json("cut", model, "--node", "/block/conv2/Conv", "--node", "#5");
  assert.equal(byNodes.totals.macs, 4 * 16 * 16 * 4 * 3 * 3);
  assert.equal(byNodes.inputs.length, 2);

  const [skip = ""] = names(byNodes.inputs);
  const between = json("cut", model, "--from", skip, "--to", byNodes.outputs[0].name);
  assert.deepEqual(between.nodes, [2, 3, 4, 5]);
  assert.deepEqual(names(between.inputs), [skip]);

  assert.equal(netloupe("cut", model).status, 2);
  assert.match(netloupe("cut", model, "--to", "nowhere").stderr, /no value "nowhere"/);
});
