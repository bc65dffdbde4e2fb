// Runs the commands in the guides' `console` blocks. Each must print the lines that stand under it,
// and exit with 0 unless "echo $?" follows.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { profileSample, residualBlock } from "../support/residual-block.ts";
import { cli, root, scratch } from "./support.ts";

function stepsOf(guide: string) {
  const text = fs.readFileSync(path.join(root, "docs/guides", guide), "utf8");
  const blocks = [...text.matchAll(/^```console\n(.*?)^```/gms)].map(([, block = ""]) => block);
  return blocks
    .flatMap((block) => block.split(/^\$ /m).slice(1))
    .map((step) => {
      const [command = "", ...shown] = step.trimEnd().split("\n");
      return { words: command.split(" "), shown };
    });
}

for (const guide of ["converter.md", "slow-layers.md", "gate.md"]) {
  test(`the commands of ${guide} do what it says`, (t) => {
    const profiles = ["trace.json", "eval_perf.txt", "error_analysis.txt"];
    const at = scratch(t, {
      "model.onnx": residualBlock(),
      "any_size.onnx": residualBlock([1, 8, "height", "width"]),
      "sample.onnx": fs.readFileSync(path.join(root, "web/public/sample.onnx")),
      "sample.tflite": fs.readFileSync(path.join(root, "web/public/sample.tflite")),
      "npu.txt": "Conv\nRelu\nAdd\n",
      ...Object.fromEntries(profiles.map((name) => [name, profileSample(name)])),
    });
    const steps = stepsOf(guide);
    assert.ok(steps.length > 3);
    for (const [index, { words, shown }] of steps.entries()) {
      const [program, ...args] = words;
      if (program === "cat") {
        assert.equal(fs.readFileSync(at(args[0] ?? ""), "utf8"), `${shown.join("\n")}\n`);
      }
      if (program !== "netloupe") continue;
      const run = spawnSync(process.execPath, [cli, ...args], { cwd: at("."), encoding: "utf8" });
      const output = run.stdout + run.stderr;
      const next = steps[index + 1];
      assert.equal(run.status, next?.words[0] === "echo" ? Number(next.shown[0]) : 0, output);
      for (const line of shown) assert.ok(output.includes(line), `${line}\nis not in\n${output}`);
    }
  });
}
