import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { type TestContext, test } from "node:test";
import { customModel, customTable, denseModel, dist, splitData, splitModel } from "./model.ts";

const core = await import(path.join(dist, "core.js"));
const has = assert.partialDeepStrictEqual;

async function openDense(t: TestContext) {
  const file = { name: "dense.onnx", bytes: denseModel() };
  const session = await core.openModel(file, { inputs: { x: [2, 4] }, storedShapes: false });
  t.after(() => session.close());
  return session;
}

test("the package's exports", async () => {
  const { exports } = JSON.parse(
    fs.readFileSync(new URL("../../package.json", import.meta.url), "utf8"),
  );
  has(Object.keys(exports), [".", "./core", "./netloupe*", "./package.json"]);
  assert.ok(WebAssembly.validate(fs.readFileSync(path.join(dist, "netloupe.wasm"))));
  assert.equal(typeof (await import(path.join(dist, "netloupe.js"))).NetloupeViewer, "function");
  assert.equal(new core.CrashError("").name, "CrashError");
  await assert.rejects(core.openModel({ name: "x", bytes: Buffer.from("no") }), core.ModelError);
});

test("companions, byte sources and tables", async () => {
  const source = {
    size: splitData.length,
    read: (offset: number, into: Uint8Array) =>
      into.set(splitData.subarray(offset, offset + into.length)),
  };
  const split = await core.openModel([
    { name: "weights.data", bytes: source },
    { name: "split.onnx", bytes: splitModel },
  ]);
  const window = { first: 0, rows: 1, columns: 2, stride: 2, dequantize: false };
  assert.deepEqual(split.elements(0, split.findValue(0, "bias"), window), [["1.5", "2.5"]]);
  split.close();

  const operators = [{ name: "table.json", json: customTable }];
  const custom = await core.openModel({ name: "c.onnx", bytes: customModel }, { operators });
  has(custom.node(0, 0), { description: "Our own convolution.", category: "layer" });
  custom.close();
});

test("a session describes its model", async (t) => {
  const session = await openDense(t);
  has(session.model(), {
    name: "dense.onnx",
    bytes: denseModel().length,
    format: "onnx",
    warnings: [],
    missingFiles: [],
    signatures: [],
    graphs: [{ id: 0, name: "main", kind: "main", nodes: 2, caller: null }],
  });
  has(session.graph(0), { orderOnly: false, outputs: [{ name: "y", shapeText: "2×3" }] });
  has(session.node(0, 1), { id: 1, name: "act", type: "Relu", title: "Relu", subgraphs: [] });
  assert.deepEqual([session.findNode(0, "act"), session.findNode(0, "no")], [1, undefined]);
  has(session.value(0, session.findValue(0, "w")), {
    constant: true,
    producer: null,
    consumers: [{ name: "dense" }],
    tensor: { dtype: "float32", dims: [4, 3], count: 12, storedBytes: 48, unavailable: "" },
  });
  assert.throws(() => session.node(0, 9), core.ModelError);

  has(session.search("op:relu", 0, 5), { total: 1, matches: [{ kind: "node", id: 1 }] });
  assert.deepEqual(session.matches("op:relu", 0).nodes, [1]);
  assert.deepEqual(session.trace(0, 1, "upstream").nodes.toSorted(), [0, 1]);
  has(session.layers({ graph: 0, sort: "macs", descending: true, limit: 1 }), {
    rows: [{ node: 0, name: "dense", parameters: 12, weightBytes: 48, macs: 24, outputBytes: 24 }],
    totals: { nodes: 2, macs: { sum: 24, unknown: 0 } },
    byDevice: [],
  });
  session.setInputs({ x: [7, 4] });
  assert.match(session.summary(), /7×3/);
  assert.match(session.layersText({ filter: "dense" }), /MatMul/);
});

test("a session runs jobs", async (t) => {
  const session = await openDense(t);
  const result = (request) => Buffer.concat([...session.run(request)]);
  const tensor = { graph: 0, value: session.findValue(0, "w"), dequantize: false };
  const statistics = JSON.parse(result({ kind: "statistics", ...tensor }).toString());
  has(statistics, { count: 12, zeros: 1, nans: 0, minimum: 0, maximum: 11, mean: 5.5 });
  assert.equal(result({ kind: "npy", ...tensor }).readFloatLE(128 + 44), 11);
  has(JSON.parse(result({ kind: "check" }).toString()), { tensors: 1, findings: [] });
  has(JSON.parse(result({ kind: "json" }).toString()), { format: "onnx" });
  assert.match(result({ kind: "csv", query: {} }).toString(), /dense,MatMul/);

  const job = session.startJob({ kind: "json" });
  assert.equal(typeof session.stepJob(job).progress, "number");
  session.cancelJob(job);
});

test("session.stage draws", async (t) => {
  const { stage } = await openDense(t);
  const options = {
    attributes: false,
    weights: true,
    names: false,
    shapes: true,
    direction: "vertical",
    groups: "auto",
  };
  const request = { graph: 0, options, overlay: null };
  const screen = { width: 800, height: 600 };
  const { scene, camera, sheet } = stage.open(request, screen);
  has(scene, { graph: 0, grouped: false, legend: null });
  assert.deepEqual(stage.cameraAt(undefined, screen), camera);
  assert.match(sheet.layers.flat().join(""), /MatMul/);
  has(stage.sheet(camera, screen), { scale: camera.scale, area: sheet.area, origin: sheet.origin });
  assert.match(stage.overview(scene, { width: 50, height: 50 }), /^</);

  const target = { kind: "node", id: 0 };
  const { rect, foothold, hidden, text } = stage.locate(target);
  assert.ok(!hidden && text.includes("MatMul") && foothold.x >= rect.x && foothold.y >= rect.y);
  has(stage.pick({ x: rect.x + rect.width / 2, y: rect.y + 5 }, 2), { target, edge: false });
  stage.mark({ selection: target, highlight: { mode: "matches", nodes: [1], values: [] } });
  assert.match(stage.sheet(camera, screen).layers.flat().join(""), /selected/);
  has(stage.step("onward", sheet.area), { target: { kind: "node", id: 1 } });
  assert.ok(stage.jump(0, sheet.area).rect);

  assert.ok(stage.change({ ...request, overlay: "macs" }, camera, screen).scene.legend.title);
  const { export: id, pieces } = stage.beginExport(request);
  assert.match(stage.exportPiece(id, 0), /^</);
  assert.equal(stage.exportPiece(id, pieces), "");

  const overlay = { title: "Latency", nodes: { dense: { value: 2 }, act: { note: "cheap" } } };
  const exported = core.svgPieces(stage, { graph: 0, theme: "dark", options: {}, overlay });
  assert.match((await Array.fromAsync(exported)).join(""), /^<svg .*Latency.*cheap.*<\/svg>/s);
});
