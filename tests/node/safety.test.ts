import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { oneWeightModel, onnxModel } from "../support/onnx.ts";
import { netloupe, scratch } from "./support.ts";

const external = (location: string) => oneWeightModel({ dims: [1, 1], external: { location } });

test("text from a model stays text in every output", (t) => {
  const name = Buffer.concat([
    Buffer.from("=1+1</text><script>\"'&]]>\x1b[2J\u009b\0卷积"),
    Buffer.from([0xff]),
  ]);
  const nodes = [{ type: name, name, inputs: ["x", name], outputs: ["y"], texts: [[name, name]] }];
  const weights = [{ name, dims: [1], values: [Number.NaN] }];
  const model = scratch(t, { "a.onnx": onnxModel({ nodes, weights }) })("a.onnx");
  const calls = ["inspect", "inspect --json", "layers", "layers --csv", "check", "check --json"];
  for (const call of [...calls, "render -o - --names --attributes"]) {
    const { stdout, stderr } = netloupe(...call.split(" "), model);
    assert.match(stdout, /卷积|\\u5377\\u79EF/, call);
    assert.doesNotMatch((stdout + stderr).replace(/\r?\n/g, ""), /\p{Cc}/u, call);
    if (call.startsWith("render")) assert.doesNotMatch(stdout, /<script|]]>/);
    if (call.endsWith("csv")) assert.doesNotMatch(stdout, /,"?=/);
  }
});

test("external data can't come from outside the model's folder", (t) => {
  const at = scratch(t, { secret: "1234", "model/sub/inside": "1234" });
  fs.symlinkSync(at("secret"), at("model/link"));
  fs.symlinkSync(at(""), at("model/door"));
  const status = (location: string) => {
    fs.writeFileSync(at("model/a.onnx"), external(location));
    return netloupe("tensor", at("model/a.onnx"), "w", "-o", "-").status;
  };
  assert.equal(status("sub/inside"), 0);
  for (const location of ["../secret", at("secret"), "link", "door/secret", "sub"]) {
    assert.equal(status(location), 1, location);
  }
});

test("an output never replaces an input, and a failure leaves nothing half-written", (t) => {
  const at = scratch(t, {
    "a.onnx": external("w.bin"),
    "w.bin": "1234",
    "b.onnx": external("no"),
    old: "old",
  });
  fs.symlinkSync(at("a.onnx"), at("alias"));
  for (const output of ["a.onnx", "w.bin", "alias"]) {
    assert.equal(netloupe("render", at("a.onnx"), "-o", at(output)).status, 2, output);
  }
  assert.deepEqual(fs.readFileSync(at("a.onnx")), external("w.bin"));
  assert.equal(netloupe("tensor", at("b.onnx"), "w", "-o", at("old")).status, 1);
  assert.equal(fs.readFileSync(at("old"), "utf8"), "old");
  assert.deepEqual(fs.readdirSync(at("")).sort(), ["a.onnx", "alias", "b.onnx", "old", "w.bin"]);
});

test("an archive that unpacks without end is refused at the limit", (t) => {
  const member = gzipSync(Buffer.alloc(2 ** 24));
  const bomb = scratch(t, { "a.gz": Buffer.concat(Array(40).fill(member)) })("a.gz");
  assert.match(
    netloupe("inspect", bomb).stderr,
    /a\.gz: it unpacks past netloupe's limit of \d+ MiB/,
  );
});
