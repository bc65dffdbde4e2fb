import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { oneWeightModel, onnxModel } from "../support/onnx.ts";
import { convnet, formats, netloupe, sample, scratch } from "./support.ts";

const inspect = (...args: string[]) => JSON.parse(netloupe("inspect", ...args, "--json").stdout);
const dense = oneWeightModel({ dims: [2, 3], values: [1, 2, 3, 4, 5, 6] });

test("--help and --version", () => {
  assert.match(netloupe("--help").stdout, /netloupe render FILE -o OUT\.svg/);
  assert.match(netloupe("--version").stdout, /^\d+\.\d+\.\d+\n$/);
});

test("a wrong call exits 2 and says what is wrong", () => {
  const model = convnet("onnx");
  const calls: [string[], RegExp][] = [
    [[], /no command/],
    [["draw", model], /"draw" is not a command/],
    [["inspect"], /takes FILE/],
    [["inspect", model, "--csv"], /no option --csv/],
    [["inspect", model, "--input", "image"], /must be like/],
    [["render", model], /needs -o/],
    [["render", model, "-o", "-", "--theme", "blue"], /must be light, dark/],
    [["tensor", model, "nothing", "-o", "-"], /no tensor "nothing"/],
  ];
  for (const [args, cause] of calls) {
    const { status, stderr } = netloupe(...args);
    assert.equal(status, 2, args.join(" "));
    assert.match(stderr, cause);
  }
});

test("a refused model exits 1 with one message that names the file", (t) => {
  const at = scratch(t, { "short.tflite": fs.readFileSync(convnet("tflite")).subarray(0, 200) });
  const short = netloupe("inspect", at("short.tflite"));
  assert.equal(short.status, 1);
  assert.match(short.stderr, /^netloupe: short\.tflite: .*cut short.*\n$/);
  assert.match(netloupe("inspect", at("absent")).stderr, /absent: no such file/);
});

test("inspect --json keeps to the contract", (t) => {
  const { format, warnings, graphs } = inspect(scratch(t, { download: dense })("download"));
  assert.deepEqual([format, warnings], ["onnx", []]);
  const [{ values, nodes, inputs, outputs }] = graphs;
  const facts = (index: number) => {
    const { name, dtype, shape, inferred, constant, quantization } = values[index];
    return [name, dtype, shape, inferred, constant, quantization];
  };
  assert.deepEqual(facts(inputs[0]), ["x", "float32", ["batch", 2], false, false, null]);
  assert.deepEqual(facts(nodes[0].inputs[1].values[0]), [
    "w",
    "float32",
    [2, 3],
    false,
    true,
    null,
  ]);
  assert.deepEqual(facts(outputs[0]), ["y", "float32", ["batch", 3], true, false, null]);
});

for (const format of formats) {
  test(`${format}: inspect, render and check`, () => {
    assert.equal(inspect(convnet(format)).format, format);
    assert.match(netloupe("inspect", convnet(format)).stdout, /Inputs\n.*×.*\n[\s\S]*Total/);
    assert.match(
      netloupe("render", convnet(format), "-o", "-").stdout,
      /<svg[\s\S]*>(Fused)?Conv/i,
    );
    assert.match(netloupe("check", convnet(format)).stdout, /findings? in [1-9]\d* tensors/);
  });
}

test("render takes the view options", () => {
  const size = (...flags: string[]) => {
    const svg = netloupe("render", sample("onnx/sample.onnx"), "-o", "-", ...flags).stdout;
    const [, width, height] = svg.match(/width="([\d.]+)" height="([\d.]+)"/) ?? [];
    return { width: Number(width), height: Number(height) };
  };
  const plain = size();
  assert.ok(size("--attributes").height > plain.height);
  assert.ok(size("--no-weights").height < plain.height);
  assert.ok(size("--direction", "horizontal").width > 2 * plain.width);
});

test("layers follows --input", (t) => {
  const model = scratch(t, { "a.onnx": dense })("a.onnx");
  const row = (...flags: string[]) =>
    netloupe("layers", model, "--csv", ...flags).stdout.split("\r\n")[1];
  // An open batch counts as one image: 2×3 products, and 3 float32 outputs.
  assert.equal(row(), "0,0,dense,MatMul,,batchx3,true,6,24,6,12");
  assert.equal(row("--input", "x=5,2"), "0,0,dense,MatMul,,5x3,true,6,24,30,60");
  assert.match(netloupe("layers", model).stdout, /Per image/);
});

test("check exits 3 on findings", (t) => {
  const bad = oneWeightModel({ dims: [2, 1], values: [1, Number.NaN] });
  const at = scratch(t, { "good.onnx": dense, "bad.onnx": bad });
  assert.equal(netloupe("check", at("good.onnx")).status, 0);
  const { status, stdout } = netloupe("check", at("bad.onnx"));
  assert.equal(status, 3);
  assert.match(stdout, /^w \(MatMul dense\): 1 of 2 elements is NaN$/m);
});

test("--metadata teaches an operator", (t) => {
  const at = scratch(t, {
    "a.onnx": onnxModel({
      nodes: [{ type: "Warp", inputs: ["x"], outputs: ["y"] }],
      inputs: { x: [1] },
    }),
    "own.json":
      '\uFEFF[{"name": "Warp", "category": "Transform",\r\n"inputs": [{"name": "image"}]}]',
    "broken.json": "[{]",
  });
  assert.match(inspect(at("a.onnx")).warnings[0], /"Warp"/);
  const taught = inspect(at("a.onnx"), "--metadata", at("own.json"));
  assert.deepEqual(taught.warnings, []);
  assert.equal(taught.graphs[0].nodes[0].inputs[0].name, "image");
  const { stderr } = netloupe("inspect", at("a.onnx"), "--metadata", at("broken.json"));
  assert.match(stderr, /broken\.json: invalid JSON at line 1/);
});

test("a model inside a zip or a gzip opens, with its companion", (t) => {
  const zip = zipSync({
    "README.md": Buffer.from("A model"),
    "net/NET.TNNMODEL": fs.readFileSync(sample("tnn/convnet.tnnmodel")),
    "net/net.tnnproto": fs.readFileSync(convnet("tnn")),
  });
  const at = scratch(t, { "a.zip": zip, "a.gz": gzipSync(dense), "b.zip": zip.subarray(0, 300) });
  assert.deepEqual(inspect(at("a.zip")), inspect(convnet("tnn")));
  assert.equal(inspect(at("a.gz")).format, "onnx");
  assert.match(netloupe("inspect", at("b.zip")).stderr, /b\.zip: it can't be unpacked/);
});

test("a tensor past 4 GiB reads correctly", (t) => {
  const offset = 5 * 2 ** 30;
  const at = scratch(t, {
    "a.onnx": oneWeightModel({ dims: [1, 2], external: { location: "far.bin", offset } }),
  });
  const expected = Buffer.from(Float32Array.of(41, 42).buffer);
  const descriptor = fs.openSync(at("far.bin"), "w");
  fs.writeSync(descriptor, expected, 0, expected.length, offset);
  fs.closeSync(descriptor);
  assert.equal(netloupe("tensor", at("a.onnx"), "w", "-o", at("w.npy")).status, 0);
  assert.deepEqual(fs.readFileSync(at("w.npy")).subarray(-8), expected);
});
