import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { CrashError, ModelError, openModel, svgPieces } from "../../dist/core.js";
import { nameOf, neighbourUrl, rawUrl } from "../../web/src/worker/links.ts";
import { oneWeightModel, onnxModel } from "../support/onnx.ts";
import { convnet, formats, root, sample } from "./support.ts";

test("the core answers questions about a model", async () => {
  const bytes = oneWeightModel({ dims: [2, 3], values: [0, 2, 3, 4, 5, 10] });
  const session = await openModel({ name: "a.onnx", bytes });
  const value = session.findValue(0, "w");
  const window = { first: 1, rows: 2, columns: 2, stride: 3, dequantize: false };
  assert.deepEqual(session.elements(0, value, window).flat(), ["2", "3", "5", "10"]);

  const pieces = session.run({ kind: "statistics", graph: 0, value, dequantize: false });
  const { minimum, maximum, mean, zeros } = JSON.parse(Buffer.concat([...pieces]).toString());
  assert.deepEqual([minimum, maximum, mean, zeros], [0, 10, 4, 1]);

  assert.equal(session.search("op:matmul").matches[0].title, "dense");
  session.setInputs({ x: [7, 2] });
  assert.deepEqual(session.node(0, 0).outputs[0].values[0].shape, [7, 3]);
  assert.throws(() => session.node(0, 5), ModelError);
  session.close();
});

test("a source that fails gives its cause, and the core goes on", async () => {
  const model = fs.readFileSync(convnet("onnx"));
  const read = () => {
    throw new Error("the disk is gone");
  };
  await assert.rejects(
    openModel({ name: "a.onnx", bytes: { size: model.length, read } }),
    /a\.onnx: .*the disk is gone/,
  );
  assert.equal((await openModel({ name: "a.onnx", bytes: model })).model().format, "onnx");
});

test("after a trap the core says so, and opens the next model", async () => {
  const model = fs.readFileSync(convnet("onnx"));
  const wreckMemory = (offset: number, into: Uint8Array) => {
    if (into.length === model.length) new Uint8Array(into.buffer).fill(0xfe);
    into.set(model.subarray(offset, offset + into.length));
  };
  await assert.rejects(
    openModel({ name: "a.onnx", bytes: { size: model.length, read: wreckMemory } }),
    (error) => error instanceof CrashError && error.cause instanceof WebAssembly.RuntimeError,
  );
  assert.equal((await openModel({ name: "a.onnx", bytes: model })).model().format, "onnx");
});

test("Find answers on 100,000 nodes", async () => {
  const nodes = Array.from({ length: 100_000 }, (_, index) => ({
    type: index % 1000 === 0 ? "Tanh" : "Relu",
    inputs: [`v${index}`],
    outputs: [`v${index + 1}`],
  }));
  // An instance of its own, since this one's memory must stay small for the next test.
  const core = await import("../../dist/core.js?large");
  const session = await core.openModel({
    name: "a",
    bytes: onnxModel({ nodes, inputs: { v0: [4] } }),
  });
  assert.equal(session.search("op:tanh").total, 100);
  assert.equal(session.search("v99999").matches[0].title, "v99999");
});

test("opening, drawing, refusing and closing models leaves memory flat", async () => {
  // Each read is into the module's memory, which shows its size.
  let memory = 0;
  const watched = (bytes: Buffer) => ({
    size: bytes.length,
    read(offset: number, into: Uint8Array) {
      memory = Math.max(memory, into.buffer.byteLength);
      into.set(bytes.subarray(offset, offset + into.length));
    },
  });
  // Large enough that one leak in ten would outgrow the memory's slack.
  const heavy = oneWeightModel({ dims: [1024, 1024], values: new Float32Array(2 ** 20) });
  const cut = heavy.subarray(0, 12);
  const models = [heavy, ...formats.map((format) => fs.readFileSync(convnet(format)))];
  let afterFirstRounds = 0;
  for (let round = 0; round < 20; round++) {
    await assert.rejects(openModel({ name: "model", bytes: watched(cut) }), { name: "ModelError" });
    for (const model of models) {
      const session = await openModel({ name: "model", bytes: watched(model) });
      session.search("conv");
      assert.ok(session.layers().rows.length > 0);
      await Array.fromAsync(svgPieces(session.stage, { graph: 0 }));
      await assert.rejects(Array.fromAsync(svgPieces(session.stage, { graph: 99 })));
      session.close();
    }
    if (round === 2) afterFirstRounds = memory;
  }
  assert.ok(afterFirstRounds > heavy.length);
  assert.equal(memory, afterFirstRounds);
});

test("a refusal frees what it held", async () => {
  const core = await import("../../dist/core.js?refusals");
  let memory = 0;
  // All of its names and nodes are in memory by the time that the input's name is refused.
  const nodes = Array.from({ length: 3000 }, (_, index) => ({
    type: "Relu",
    inputs: [`${"v".repeat(100)}${index}`],
    outputs: [`${"v".repeat(100)}${index + 1}`],
  }));
  const model = onnxModel({ nodes });
  const bytes = {
    size: model.length,
    read(offset: number, into: Uint8Array) {
      memory = into.buffer.byteLength;
      into.set(model.subarray(offset, offset + into.length));
    },
  };
  let afterFirstRounds = 0;
  for (let round = 0; round < 40; round++) {
    const opening = core.openModel({ name: "a", bytes }, { inputs: { absent: [1] } });
    await assert.rejects(opening, /absent/);
    if (round === 2) afterFirstRounds = memory;
  }
  assert.equal(memory, afterFirstRounds);
});

test("damaged samples are drawn or refused, and never trap", () => {
  const args = ["--no-warnings", "tests/fuzz/mutations.ts", sample(""), "1500"];
  const { status, stdout } = spawnSync(process.execPath, args, { cwd: root, encoding: "utf8" });
  assert.equal(status, 0, stdout);
  const { drawn, refused } = JSON.parse(stdout);
  assert.ok(drawn > 200 && refused > 200, stdout);
});

test("page links become raw links", () => {
  assert.equal(
    rawUrl("https://github.com/o/r/blob/main/m/a.onnx?raw=true"),
    "https://raw.githubusercontent.com/o/r/main/m/a.onnx",
  );
  assert.equal(
    rawUrl("https://huggingface.co/o/r/blob/main/blob/a.onnx"),
    "https://huggingface.co/o/r/resolve/main/blob/a.onnx",
  );
  assert.equal(rawUrl("https://a.example/o/r/blob/main/a"), "https://a.example/o/r/blob/main/a");
  assert.equal(nameOf("https://a.example/%E6%A8%A1+100%.onnx?x=1"), "模+100%.onnx");
});

test("a companion's address stays below the model's, and keeps its query", () => {
  const beside = (path: string) => neighbourUrl("https://a.example/m/a.onnx?key=1", path);
  assert.equal(beside("%2e%2e/w?#"), "https://a.example/m/%252e%252e/w%3F%23?key=1");
  assert.equal(beside("sub/w"), "https://a.example/m/sub/w?key=1");
});
