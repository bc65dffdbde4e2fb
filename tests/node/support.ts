import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import type { TestContext } from "node:test";
import { mainSample } from "../support/samples.ts";

export const root = path.resolve(import.meta.dirname, "../..");
export const cli = path.join(root, "dist/cli.js");
export { graphFormats as formats } from "../support/samples.ts";

export const sample = (name: string) => path.join(root, "build/samples", name);
export const convnet = (format: string) => sample(mainSample(format));

export function netloupe(...args: string[]) {
  return spawnSync(process.execPath, [cli, ...args], { encoding: "utf8", maxBuffer: 2 ** 28 });
}

/** Fills a temporary folder, and returns the function that gives a path in it. */
export function scratch(t: TestContext, files: Record<string, string | Uint8Array> = {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "netloupe-"));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  const at = (name: string) => path.join(folder, name);
  for (const [name, bytes] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), bytes);
  }
  return at;
}

/** The last element of the float32 tensor "w", as the command saves it. */
export function savedWeight(...args: string[]): number {
  const call = [cli, "tensor", args[0] ?? "", "w", "-o", "-", ...args.slice(1)];
  const { stdout, stderr, status } = spawnSync(process.execPath, call);
  if (status !== 0) throw new Error(`${stderr}`);
  return stdout.readFloatLE(stdout.length - 4);
}
