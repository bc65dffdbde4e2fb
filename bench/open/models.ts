// The models that the benchmark generates.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

export const root = path.resolve(import.meta.dirname, "../..");
const folder = path.join(root, "build/bench/models");

/** Waits for the disk, so that writing a file out doesn't compete with what is measured. */
function flush(file: string): void {
  const descriptor = fs.openSync(file, "r+");
  fs.fsyncSync(descriptor);
  fs.closeSync(descriptor);
}

export function generated(shape: string, nodes: number, weightMebibytes = 0): string {
  const weights = weightMebibytes > 0 ? `_${weightMebibytes}MiB` : "";
  const file = path.join(folder, `${shape}_${nodes}${weights}.onnx`);
  fs.mkdirSync(folder, { recursive: true });
  if (!fs.existsSync(file)) {
    const script = path.join(root, "bench/make_onnx.py");
    execFileSync("python3", [script, shape, `${nodes}`, file, `--weights-mb=${weightMebibytes}`]);
    flush(file);
  }
  return file;
}

/** Makes a chain with that much weight for `use`, and deletes it. Undefined if it can't exist. */
export async function withHeavy<Result>(
  format: string,
  nodes: number,
  bytes: number,
  use: (files: string[]) => Promise<Result>,
): Promise<Result | undefined> {
  const place = path.join(folder, "heavy");
  const file = path.join(place, `heavy.${format === "tnn" ? "tnnproto" : format}`);
  fs.mkdirSync(place, { recursive: true });
  try {
    const tool = path.join(root, "build/native/tests/netloupe-samples");
    try {
      execFileSync(tool, [format, `${nodes}`, `${bytes}`, file], { cwd: root });
    } catch {
      return undefined;
    }
    const others = fs.readdirSync(place).map((name) => path.join(place, name));
    others.forEach(flush);
    return await use([...new Set([file, ...others])]);
  } finally {
    fs.rmSync(place, { recursive: true });
  }
}
