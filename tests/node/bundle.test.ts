import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { root } from "./support.ts";

test("what is shipped names no folder of the machine that built it", () => {
  const folders = ["src", "web", "node_modules"].map((name) => path.join(root, name));
  if (process.env.PROTOBUF_SOURCE) folders.push(process.env.PROTOBUF_SOURCE);
  const entries = fs.readdirSync(path.join(root, "dist"), { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile());
  assert.ok(files.some((file) => file.name === "netloupe.wasm"));
  for (const file of files) {
    const bytes = fs.readFileSync(path.join(file.parentPath, file.name));
    for (const folder of folders) {
      assert.ok(!bytes.includes(`${folder}/`), `${file.name} names ${folder}`);
    }
  }
});
