// Follows docs/guides/adding-a-format.md word for word, in a copy of the sources. After
// scripts/test, ccache has most of what that compiles.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "@playwright/test";

const root = path.resolve(import.meta.dirname, "../..");
const guide = fs.readFileSync(path.join(root, "docs/guides/adding-a-format.md"), "utf8");

const firstBlock = (language: string) =>
  new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "ms").exec(guide)?.[1] ?? "";

test("the guide adds a format that passes its tests", () => {
  test.setTimeout(900_000);
  const copy = test.info().outputPath("netloupe");
  const at = (name: string) => path.join(copy, name);
  const tracked = spawnSync("git", ["ls-files", "-z"], { cwd: root, encoding: "utf8" }).stdout;
  for (const name of tracked.split("\0").filter(Boolean))
    fs.cpSync(path.join(root, name), at(name));
  fs.symlinkSync(path.join(root, "node_modules"), at("node_modules"));

  const list = at("src/formats/formats.json");
  fs.writeFileSync(list, fs.readFileSync(list, "utf8").replace("[\n", `[\n${firstBlock("json")}`));
  for (const [, name = "", text = ""] of guide.matchAll(/^`(\S+)`:\n\n```\w+\n(.*?)^```/gms)) {
    fs.mkdirSync(path.dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), text);
  }

  const run = spawnSync("bash", ["-e", "-c", firstBlock("sh")], { cwd: copy, encoding: "utf8" });
  expect(run.status, run.stdout + run.stderr).toBe(0);
  expect(run.stdout).toContain("100% tests passed");
  const dump = fs.readFileSync(at("tests/formats/mlp/expected/two_layers.mlp.txt"), "utf8");
  expect(dump).toMatch(/layer0\.weights.*float32/);
  expect(dump).toMatch(/Dense.*Relu/s);
  fs.rmSync(copy, { recursive: true });
});
