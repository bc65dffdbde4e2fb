// Models in archives, bundles, C source and folders.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { type TestContext, test } from "node:test";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { oneWeightModel } from "../support/onnx.ts";
import { convnet, netloupe, root, savedWeight, scratch } from "./support.ts";

const tflite = fs.readFileSync(convnet("tflite"));
const external = oneWeightModel({ dims: [1, 1], external: { location: "w.bin" } });
const floats = (...values: number[]) => Buffer.from(Float32Array.from(values).buffer);
const stored = (files: Record<string, Uint8Array>) => Buffer.from(zipSync(files, { level: 0 }));
const json = (...args: string[]) => netloupe("inspect", ...args, "--json").stdout;

function liteRtLm(t: TestContext, sections: [role: string, type: number, bytes: Buffer][]): Buffer {
  const block = 2 ** 14;
  const objects = sections.map(([role, type, bytes], index) => ({
    items: [{ key: "model_type", value_type: 9, value: { text: role } }],
    begin: block * (index + 1),
    end: block * (index + 1) + bytes.length,
    type,
  }));
  const at = scratch(t, {
    "header.json": JSON.stringify({ sections: { objects } }),
    "header.fbs": `table Text { text: string; }
      table Item { key: string; value_type: ubyte; value: Text; }
      table Section { items: [Item]; begin: ulong; end: ulong; type: ubyte; }
      table Sections { objects: [Section]; }
      table Header { system: Text; sections: Sections; }
      root_type Header;`,
  });
  execFileSync("flatc", ["--binary", "header.fbs", "header.json"], { cwd: at("") });
  const header = Buffer.concat([
    Buffer.from("LITERTLM\x01".padEnd(32, "\0")),
    fs.readFileSync(at("header.bin")),
  ]);
  const parts = [header, ...sections.map(([, , bytes]) => bytes)];
  return Buffer.concat(parts.map((part) => Buffer.concat([part], block)));
}

test("a wrapped model is the same model", (t) => {
  const hex = [...tflite].map((byte) => byte.toString(16).padStart(2, "0"));
  const xxd = `unsigned char m[] = {\n${hex.map((byte) => `0x${byte}`).join(", ")}\n};\nint n = 1;`;
  const wrapped = {
    "a.task": stored({ "detector.tflite": tflite, "labels.txt": Buffer.from("cat") }),
    "aligned.task": Buffer.concat([Buffer.alloc(2), stored({ TF_LITE_MODEL: tflite })]),
    "nested.zip": zipSync({ "inner.task": stored({ "a.tflite": tflite }) }),
    "members.gz": Buffer.concat([gzipSync(tflite.subarray(0, 99)), gzipSync(tflite.subarray(99))]),
    "a.litertlm": liteRtLm(t, [
      ["", 4, Buffer.from("words")],
      ["decoder", 3, tflite],
    ]),
    "xxd.h": xxd,
    "windows.h": Buffer.from(`\ufeff${xxd.replaceAll("\n", "\r\n")}`, "utf16le"),
    "decimal.cc": `/* m[] is a model; */ const float scales[] = {0.5f, 2.0f};
      alignas(16) const uint8_t m[${tflite.length}] ALIGNED = { // bytes; all
      ${[...tflite].join(", /* 7 */ ")}, };`,
    "string.cc": `const char m[] =\n${hex.map((byte) => `"\\x${byte}"`).join("\n")};`,
  };
  const at = scratch(t, wrapped);
  const expected = json(convnet("tflite"));
  assert.match(expected, /"tflite"/);
  for (const name of Object.keys(wrapped)) assert.equal(json(at(name)), expected, name);
});

test("a .tar.gz opens with its companions, however it spells long paths", (t) => {
  const folder = `zoo/${"long".repeat(24)}`;
  const at = scratch(t, { [`${folder}/model.onnx`]: external, [`${folder}/w.bin`]: floats(7) });
  for (const format of ["gnu", "pax", "ustar"]) {
    execFileSync("tar", [`--format=${format}`, "-czf", "zoo.tgz", "./zoo"], { cwd: at("") });
    assert.equal(savedWeight(at("zoo.tgz")), 7, format);
  }
});

test("a folder or an archive with several models asks which, and each has its own weights", (t) => {
  const files = { "a/model.onnx": external, "b/model.onnx": external, "b/w.bin": floats(2) };
  const [folder, zip] = [scratch(t, files)(""), scratch(t, { "a.zip": zipSync(files) })("a.zip")];
  for (const place of [folder, zip]) {
    const { status, stderr } = netloupe("inspect", place);
    assert.equal(status, 2);
    assert.match(stderr, /2 models.*--entry "a\/model\.onnx".*--entry "b\/model\.onnx"/s);
    assert.equal(savedWeight(place, "--entry", "b"), 2);
    assert.deepEqual(JSON.parse(json(place, "--entry", "a/model.onnx")).missing_files, ["w.bin"]);
    assert.equal(netloupe("inspect", place, "--entry", "c").status, 2);
  }
  assert.equal(savedWeight(`${folder}/b`), 2);
  assert.match(netloupe("inspect", scratch(t, { a: "1", b: "2" })("")).stderr, /holds no model/);
});

test("a damaged weight in an archive is not saved", (t) => {
  const flip = (archive: Uint8Array, bytes: Buffer) => {
    const changed = Buffer.from(archive);
    changed[changed.indexOf(bytes)] ^= 1;
    return changed;
  };
  const weight = floats(7.7);
  const zipOf = (data: Buffer) => flip(stored({ "a.onnx": external, "w.bin": data }), weight);
  const inline = oneWeightModel({ dims: [1, 1], values: [7.7] });
  const damaged = {
    "small.zip": zipOf(weight),
    "large.zip": zipOf(Buffer.concat([weight], 33 * 2 ** 20)),
    "a.gz": flip(gzipSync(inline, { level: 0 }), weight),
  };
  const at = scratch(t, damaged);
  for (const name of Object.keys(damaged)) {
    const { status, stderr } = netloupe("tensor", at(name), "w", "-o", at("w.npy"));
    assert.match(stderr, /checksum is wrong/, name);
    assert.deepEqual([status, fs.existsSync(at("w.npy"))], [1, false]);
  }
});

test("a stored entry is read in place", async () => {
  const { openModel } = await import(`${root}/dist/core.js`);
  const zip = stored({ "a.onnx": external, "w.bin": Buffer.alloc(40 * 2 ** 20) });
  let bytesRead = 0;
  const read = (offset: number, into: Uint8Array) => {
    bytesRead += zip.copy(into, 0, offset, offset + into.length);
  };
  const session = await openModel({ name: "a.zip", bytes: { size: zip.length, read } });
  assert.deepEqual(session.model().companions, [{ path: "w.bin", bytes: 40 * 2 ** 20 }]);
  assert.ok(bytesRead < 2 ** 20, `${bytesRead} bytes were read`);
  session.close();
});
