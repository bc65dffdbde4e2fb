// The server of `netloupe view`.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { type TestContext, test } from "node:test";
import { zipSync } from "fflate";
import { oneWeightModel } from "../support/onnx.ts";
import { cli, scratch } from "./support.ts";

const external = (location: string) => oneWeightModel({ dims: [1, 1], external: { location } });

async function view(t: TestContext, ...args: string[]) {
  const server = spawn(process.execPath, [cli, "view", ...args]);
  t.after(() => server.kill());
  const address = new URL(`${(await once(server.stdout, "data"))[0]}`.trim());
  const status = async (path: string, headers = {}) => {
    const [response] = await once(http.get(address.origin, { path, headers }), "response");
    return response.resume().statusCode;
  };
  return { address, status };
}

test("it serves the page and that model's files, and nothing else", async (t) => {
  const at = scratch(t, { "a b.onnx": external("w.bin"), "w.bin": "1234", "notes.txt": "mine" });
  const { address, status } = await view(t, at("a b.onnx"));
  assert.equal(address.hostname, "127.0.0.1");
  for (const path of ["/", "/netloupe.wasm", `/${address.searchParams.get("url")}`]) {
    assert.equal(await status(path), 200, path);
  }
  assert.equal(await status("/model/w.bin", { Range: "bytes=1-2" }), 206);
  for (const path of ["/model/notes.txt", "/model/", "/../package.json", "/cli.js"]) {
    assert.equal(await status(path), 404, path);
  }
  assert.equal(await status("/model/w.bin", { Host: "another.example" }), 403);

  fs.rmSync(at("w.bin"));
  fs.symlinkSync(at("notes.txt"), at("w.bin"));
  assert.equal(await status("/model/w.bin"), 404);
});

test("it serves no hidden file, and none that a model names but does not use", async (t) => {
  const files = {
    "a.onnx": external(".env"),
    ".env": "1234",
    "b.onnx": external("pin"),
    pin: "12",
  };
  const at = scratch(t, files);
  const { address, status } = await view(t, at("a.onnx"), at("b.onnx"));
  assert.equal(await status(`/${address.searchParams.get("compare")}`), 200);
  assert.equal(await status("/model/.env"), 404);
  assert.equal(await status("/other/pin"), 404);

  fs.symlinkSync(at(".env"), at("link"));
  fs.writeFileSync(at("c.onnx"), external("link"));
  assert.equal(await (await view(t, at("c.onnx"))).status("/model/link"), 404);
});

test("its link names the model that was chosen in an archive", async (t) => {
  const at = scratch(t, { "a.zip": zipSync({ "a.onnx": external("w"), "b.onnx": external("w") }) });
  const { address } = await view(t, at(""), "--entry", "b.onnx");
  assert.equal(address.searchParams.get("url"), "model/a.zip#b.onnx");
});

test("on another host it asks for its token", async (t) => {
  const at = scratch(t, { "a.onnx": external("w.bin") });
  const { address, status } = await view(t, at("a.onnx"), "--host", "localhost");
  assert.match(address.pathname, /^\/[\da-f]{32}\/$/);
  assert.equal(await status(`${address.pathname}model/a.onnx`, { Host: "container" }), 200);
  for (const path of ["/", "/model/a.onnx", `/${"0".repeat(32)}/model/a.onnx`]) {
    assert.equal(await status(path), 403, path);
  }
});
