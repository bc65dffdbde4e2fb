// The package, as someone gets it who installs it into an empty folder.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { partNames } from "../../scripts/lib/parts.ts";
import { expect, sample, test } from "../sites/fixtures.ts";
import { npx, run } from "../sites/tools.ts";

const widgetFiles = [
  "netloupe.js",
  "netloupe.wasm",
  "netloupe-worker.js",
  "netloupe-report.js",
  "netloupe-report-worker.js",
  "netloupe-notices.txt",
  ...partNames.map((part) => `netloupe-${part}.bin`),
].sort();
const model = sample("onnx/sample.onnx");

test("it brings no other package, and no sources", ({ project }) => {
  const visible = (folder: string) =>
    readdirSync(join(project, folder)).filter((name) => !/^(\.|README)/.test(name));
  expect(visible("node_modules")).toEqual(["netloupe"]);
  expect(visible("node_modules/netloupe")).toEqual(["LICENSE", "dist", "package.json"]);
});

test("npx netloupe render and netloupe/core draw the same picture", async ({ project }) => {
  await npx(project, "netloupe", "render", model, "-o", "model.svg");
  const svg = readFileSync(join(project, "model.svg"), "utf8");
  expect(svg.match(/data-node=/g)).toHaveLength(22);

  cpSync(join(import.meta.dirname, "read-model.js"), join(project, "read-model.js"));
  expect(JSON.parse(await run(project, process.execPath, ["read-model.js", model]))).toEqual({
    format: "onnx",
    firstNode: "/stem/Conv",
    svg,
    refusal: expect.stringMatching(/^empty\.onnx.*empty/),
  });
});

test("the widget's files can be copied, or found by name", async ({ project }) => {
  await npx(project, "netloupe", "assets", "site/widget");
  // The viewer's chunks come along too, under names that the bundler chooses.
  const copied = readdirSync(join(project, "site/widget"));
  expect(copied).toEqual(expect.arrayContaining(widgetFiles));
  const require = createRequire(join(project, "index.js"));
  for (const name of copied) {
    const copy = readFileSync(join(project, "site/widget", name));
    expect(copy.equals(readFileSync(require.resolve(`netloupe/${name}`))), name).toBe(true);
  }
});

test("the notices cover what is bundled, and not the tools", ({ project }) => {
  const file = join(project, "node_modules/netloupe/dist/netloupe-notices.txt");
  const [, ...parts] = readFileSync(file, "utf8").split(/^#{80}\n# (.+?)(?: [\d.]+)?\n#{80}$/m);
  const noticeOf = (name: string) => parts.includes(name) && parts[parts.indexOf(name) + 1];
  const expected = {
    "Protocol Buffers": /Google[\s\S]*Redistributions in binary form/,
    FlatBuffers: /Google[\s\S]*END OF TERMS AND CONDITIONS/,
    RapidJSON: /Tencent[\s\S]*Permission is hereby granted/,
    Emscripten: /Emscripten authors/,
    musl: /Rich Felker/,
    "libc++": /LLVM Exceptions/,
    "lit-html": /BSD 3-Clause/,
    comlink: /Apache License/,
    fflate: /MIT License/,
    // Bundled only because a package that we name needs them.
    "mime-db": /MIT License/,
  };
  for (const [name, text] of Object.entries(expected)) expect(noticeOf(name), name).toMatch(text);
  expect(noticeOf("vite")).toBe(false);
});

const typeChecks = {
  "a bundler": "--module preserve element.ts core.ts",
  "Node's resolution": "--module nodenext element.ts core.ts",
  "Node with no DOM": "--module nodenext --lib es2022 --skipLibCheck core.ts",
};
for (const [name, args] of Object.entries(typeChecks)) {
  test(`the types compile for ${name}`, async ({ project }) => {
    const folder = join(project, "typed");
    cpSync(join(import.meta.dirname, "typed"), folder, { recursive: true });
    expect(await run(folder, "tsc", ["--strict", "--noEmit", ...args.split(" ")])).toBe("");
  });
}
