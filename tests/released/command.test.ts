import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { type TestContext, test } from "node:test";
import { gzipSync, zipSync } from "fflate";
import { scratch } from "../node/support.ts";
import { customModel, customTable, denseModel, dist, splitData, splitModel } from "./model.ts";

const cli = path.join(dist, "cli.js");

function folder(t: TestContext) {
  const at = scratch(t, {
    "dense.onnx": denseModel(),
    "nan.onnx": denseModel((index) => (index === 5 ? Number.NaN : index)),
    "dense.zip": zipSync({ "dense.onnx": denseModel() }),
    "dense.onnx.gz": gzipSync(denseModel()),
    "split.onnx": splitModel,
    "weights.data": splitData,
    "custom.onnx": customModel,
    "table.json": customTable,
    "notes.txt": "not a model",
  });
  const run = (line: string) =>
    spawnSync(process.execPath, [cli, ...line.split(" ")], { cwd: at("."), encoding: "latin1" });
  const output = (line: string) => {
    const { status, stdout, stderr } = run(line);
    assert.equal(status, 0, `${line}: ${stderr}`);
    return stdout;
  };
  return { at, run, output, json: (line: string) => JSON.parse(output(line)) };
}

const valueNamed = (model, name: string) =>
  model.graphs[0].values.find((value) => value.name === name);

test("inspect --json has the released keys", (t) => {
  const model = folder(t).json("inspect dense.onnx --json");
  assert.partialDeepStrictEqual(model, {
    format: "onnx",
    properties: {},
    metadata: {},
    warnings: [],
    missing_files: [],
    signatures: [],
    graphs: [{ name: "main", kind: "main" }],
  });
  assert.match(model.title, /ONNX/);
  const { values, nodes, inputs, outputs } = model.graphs[0];
  const names = (ids: number[]) => ids.map((id) => values[id].name);
  assert.deepEqual([names(inputs), names(outputs)], [["x"], ["y"]]);
  assert.partialDeepStrictEqual(valueNamed(model, "h"), {
    dtype: "float32",
    shape: ["batch", 3],
    inferred: true,
    constant: false,
    quantization: null,
  });
  assert.partialDeepStrictEqual(nodes[0], { name: "dense", type: "MatMul", attributes: {} });
  assert.deepEqual(
    nodes[0].inputs.map((port) => [port.name, ...names(port.values)]),
    [
      ["A", "x"],
      ["B", "w"],
    ],
  );
});

test("the flags for reading, and archives", (t) => {
  const { json, output } = folder(t);
  const sized = json("inspect dense.onnx --json --input x=5,4 --no-stored-shapes");
  assert.deepEqual(valueNamed(sized, "y").shape, [5, 3]);
  assert.match(output("inspect dense.zip"), /MatMul/);
  assert.match(output("inspect dense.onnx.gz"), /MatMul/);
});

test("a user's table of version 1 gives names, shapes and costs", (t) => {
  const { json, output } = folder(t);
  const model = json("inspect custom.onnx --json --metadata table.json");
  assert.deepEqual(model.warnings, []);
  assert.deepEqual(valueNamed(model, "y").shape, [1, 4, 4, 4]);
  assert.partialDeepStrictEqual(model.graphs[0].nodes[0], {
    category: "layer",
    inputs: [{ name: "image" }, { name: "filters" }],
  });
  // 64 outputs, of 27 products each.
  assert.match(output("layers custom.onnx --csv --metadata table.json"), /,1728,/);
});

test("render takes every released option", (t) => {
  const { at, output } = folder(t);
  output("render dense.onnx -o out.svg");
  const plain = fs.readFileSync(at("out.svg"), "latin1");
  assert.match(plain, /^<svg .*<\/svg>\n$/s);
  assert.equal(output("render dense.onnx --graph main --groups none -o -"), plain);
  const options = [
    "--theme dark",
    "--direction horizontal",
    "--names --attributes --groups all",
    "--no-weights",
    "--no-shapes",
    "--heat parameters",
    "--heat weight-bytes",
    "--input x=2,4 --heat macs",
    "--input x=2,4 --heat output-bytes",
  ];
  for (const option of options) {
    assert.notEqual(output(`render dense.onnx --graph 0 ${option} -o -`), plain, option);
  }
});

test("layers prints, sorts and filters", (t) => {
  const { output } = folder(t);
  const rows = (flags: string) =>
    output(`layers dense.onnx --input x=2,4 --csv ${flags}`).trim().split(/\r?\n/);
  const [heading, first] = rows("--graph 0");
  const costs = "parameters,weight_bytes,macs,output_bytes";
  assert.equal(heading, `graph,node,name,type,device,output_shape,inferred,${costs}`);
  assert.equal(first, "0,0,dense,MatMul,,2x3,true,12,48,24,24");
  assert.match(rows("--sort name")[1], /act/);
  for (const key of ["type", "device", "shape", "parameters", "weight-bytes", "output-bytes"]) {
    assert.equal(rows(`--sort ${key}`).length, 3);
  }
  assert.equal(rows("--filter op:relu --sort macs").length, 2);
  assert.match(output("layers dense.onnx -o -"), /dense.*MatMul/);
});

test("check, tensor, and the exit statuses", (t) => {
  const { at, run, json, output } = folder(t);
  assert.partialDeepStrictEqual(json("check dense.onnx --json"), {
    tensors: 1,
    bytes: 48,
    skipped: 0,
  });
  const found = run("check nan.onnx --json");
  assert.equal(found.status, 3);
  assert.partialDeepStrictEqual(JSON.parse(found.stdout).findings, [
    { graph: 0, node: 0, name: "w", problem: "nan" },
  ]);

  output("tensor split.onnx bias -o bias.npy");
  assert.deepEqual(fs.readFileSync(at("bias.npy")).subarray(-8), splitData);
  assert.ok(output("tensor split.onnx bias --dequantize -o -").startsWith("\x93NUMPY"));

  assert.equal(run("inspect notes.txt").status, 1);
  assert.equal(run("inspect absent.onnx").status, 1);
  assert.equal(run("inspect dense.onnx --nonsense").status, 2);
  assert.equal(run("nonsense").status, 2);
  assert.match(output("--help"), /inspect/);
});

test("assets copies the widget, and view serves the page", async (t) => {
  const { at, output } = folder(t);
  output("assets site");
  assert.ok(fs.existsSync(at("site/netloupe.js")) && fs.existsSync(at("site/netloupe.wasm")));

  const server = spawn(process.execPath, [cli, "view", at("dense.onnx"), "--port", "0"]);
  t.after(() => server.kill());
  const [line] = await once(server.stdout, "data");
  const address = new URL(String(line).match(/http:\/\/127\.0\.0\.1\S+/)?.[0]);
  assert.match(await (await fetch(address)).text(), /<netloupe-viewer/);
  const model = await fetch(new URL(address.searchParams.get("url"), address));
  assert.deepEqual(Buffer.from(await model.arrayBuffer()), denseModel());
});
