// The command and the files around it.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { test } from "node:test";
import { oneWeightModel } from "../support/onnx.ts";
import { cli, convnet, netloupe, savedWeight, scratch } from "./support.ts";

const external = (location: string, count = 1) =>
  oneWeightModel({ dims: [1, count], external: { location } });
const seven = Buffer.from(Float32Array.of(7).buffer);
const inspect = (file: string) => JSON.parse(netloupe("inspect", file, "--json").stdout);

test("in Hugging Face's cache, companions are found and never overwritten", (t) => {
  const at = scratch(t, { "blobs/1": external("onnx::w"), "blobs/2": seven, "snapshots/r/a": "" });
  fs.symlinkSync("../../blobs/1", at("snapshots/r/model.onnx"));
  fs.symlinkSync("../../blobs/2", at("snapshots/r/onnx::w"));
  assert.equal(savedWeight(at("snapshots/r/model.onnx")), 7);
  assert.equal(savedWeight(at("snapshots/r")), 7);
  for (const output of ["snapshots/r/onnx::w", "blobs/2"]) {
    assert.equal(netloupe("inspect", at("snapshots/r/model.onnx"), "-o", at(output)).status, 2);
  }
  assert.deepEqual(fs.readFileSync(at("blobs/2")), seven);
});

test("a companion that can't be used is not called missing, nor overwritten", (t) => {
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 4\n`;
  const at = scratch(t, { outside: seven, "m/pointer": pointer, "m/folder/a": "" });
  fs.symlinkSync(at("outside"), at("m/link"));
  fs.symlinkSync(at("nothing"), at("m/dangling"));
  const causes = {
    pointer: /LFS/,
    folder: /not an ordinary/,
    dangling: /not there/,
    link: /leads out/,
  };
  for (const [name, cause] of Object.entries(causes)) {
    fs.writeFileSync(at("m/a.onnx"), external(name));
    const { warnings, missing_files } = inspect(at("m/a.onnx"));
    assert.deepEqual(missing_files, []);
    assert.match(warnings[0], cause);
    assert.match(netloupe("tensor", at("m"), "w", "-o", "-").stderr, cause);
  }
  assert.equal(netloupe("inspect", at("m/a.onnx"), "-o", at("m/link")).status, 2);
});

test("-o keeps a file's mode, and leaves a read-only one alone", (t) => {
  const at = scratch(t, { private: "old", locked: "old" });
  fs.chmodSync(at("private"), 0o600);
  fs.chmodSync(at("locked"), 0o444);
  netloupe("check", convnet("onnx"), "-o", at("private"));
  assert.match(fs.readFileSync(at("private"), "utf8"), /findings? in/);
  assert.equal(fs.statSync(at("private")).mode & 0o777, 0o600);
  assert.match(netloupe("inspect", convnet("onnx"), "-o", at("locked")).stderr, /read-only/);
  assert.equal(fs.readFileSync(at("locked"), "utf8"), "old");
});

test("a full disk on standard output gives one message", {
  skip: !fs.existsSync("/dev/full"),
}, () => {
  const full = fs.openSync("/dev/full", "w");
  for (const args of [["--help"], ["inspect", convnet("onnx")], ["check", convnet("onnx")]]) {
    const run = spawnSync(process.execPath, [cli, ...args], { stdio: ["ignore", full, "pipe"] });
    assert.equal(`${run.stderr}`, "netloupe: standard output: no space left on device\n");
    assert.equal(run.status, 1);
  }
  fs.closeSync(full);
});

test("weights that are replaced while they are saved fail the command", async (t) => {
  const size = 2 ** 26;
  const at = scratch(t, { "a.onnx": external("w.bin", size / 4), "w.bin": "", other: "" });
  for (const name of ["w.bin", "other"]) fs.truncateSync(at(name), size);
  const run = spawn(process.execPath, [cli, "tensor", at("a.onnx"), "w", "-o", "-"]);
  // The command waits for the pipe, which holds far less than the tensor.
  await once(run.stdout, "readable");
  fs.renameSync(at("other"), at("w.bin"));
  const message = once(run.stderr, "data");
  run.stdout.resume();
  assert.deepEqual(await once(run, "exit"), [1, null]);
  assert.match(`${await message}`, /w\.bin has changed since it was opened/);
});

test("Ctrl+C while a file is written leaves nothing behind", async (t) => {
  const size = 2 ** 31;
  const at = scratch(t, { "a.onnx": external("w.bin", size / 4), "w.bin": "" });
  fs.truncateSync(at("w.bin"), size);
  const watcher = fs.watch(at(""));
  t.after(() => watcher.close());
  const run = spawn(process.execPath, [cli, "tensor", at("a.onnx"), "w", "-o", at("w.npy")]);
  await once(watcher, "change");
  run.kill("SIGINT");
  assert.deepEqual(await once(run, "exit"), [null, "SIGINT"]);
  assert.deepEqual(fs.readdirSync(at("")).sort(), ["a.onnx", "w.bin"]);
});

test("text in UTF-16 is named for it", (t) => {
  const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");
  const at = scratch(t, {
    "a.tnnmodel": fs.readFileSync(convnet("tnn").replace(/proto$/, "model")),
    "table.json": utf16("[]"),
    "a.tnnproto": utf16(fs.readFileSync(convnet("tnn"), "utf8")),
  });
  for (const given of ["a.tnnproto", "a.tnnmodel"]) {
    assert.match(netloupe("inspect", at(given)).stderr, /a\.tnnproto: .*UTF-16/);
  }
  const { stderr } = netloupe("inspect", convnet("onnx"), "--metadata", at("table.json"));
  assert.match(stderr, /table\.json: .*UTF-16/);
});
