import assert from "node:assert/strict";
import { test } from "node:test";
import { convnet, formats, netloupe, sample } from "./support.ts";

const pair = [sample("onnx/sample.onnx"), sample("tflite/sample.tflite")];

test("compare passes a model of any format against itself", () => {
  for (const format of formats) {
    const { status, stdout } = netloupe("compare", convnet(format), convnet(format));
    assert.equal(status, 0, format);
    assert.match(stdout, /^The two (models|structures) are identical\./, format);
  }
});

test("compare names what a converter changed, and fails", () => {
  const { status, stdout } = netloupe("compare", ...pair);
  assert.equal(status, 3);
  assert.match(stdout, /^2 layers changed \(input channels, activation\), 4 activations fused/);
  assert.match(
    stdout,
    /Conv \/mixed\/reduce\/Conv +CONV_2D mixed\/reduce +activation relu → relu6/,
  );
  assert.match(stdout, /output "mask" \(float32 1×1×24×24\) dropped/);
});

test("compare --json names nodes as inspect does, and each of them once", () => {
  const { matches, only_left, only_right } = JSON.parse(
    netloupe("compare", ...pair, "--json").stdout,
  );
  const [left, right] = pair.map(
    (file) => JSON.parse(netloupe("inspect", file, "--json").stdout).graphs[0].nodes,
  );
  const sorted = (side: string, leftOver: { node: number }[]) =>
    [
      ...matches.flatMap((match: Record<string, number[]>) => match[side]),
      ...leftOver.map(({ node }) => node),
    ].sort((one, other) => one - other);
  assert.deepEqual(sorted("left", only_left), [...left.keys()]);
  assert.deepEqual(sorted("right", only_right), [...right.keys()]);

  const [stem] = matches;
  assert.deepEqual(
    stem.left.map((node: number) => left[node].type),
    ["Conv", "Relu"],
  );
  assert.deepEqual(
    stem.right.map((node: number) => right[node].type),
    ["PAD", "CONV_2D"],
  );
  assert.equal(stem.verdict, "changed");
  assert.equal(stem.weights.fitted, false);
});

test("inspect --simplify adds boxes that hold every node once", () => {
  const { stdout } = netloupe("inspect", sample("onnx/convnet.onnx"), "--json", "--simplify");
  const { nodes, boxes } = JSON.parse(stdout).graphs[0];
  assert.deepEqual(boxes[0], { label: "Conv", nodes: [0, 1], activations: ["Relu"] });
  assert.deepEqual(
    boxes.flatMap((box: { nodes: number[] }) => box.nodes),
    [...nodes.keys()],
  );
});
