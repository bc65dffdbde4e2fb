// Runs clang-tidy on every unit of the native build, and skips those that it has already passed.
//   node scripts/lib/tidy.ts CLANG_TIDY CACHE_FOLDER
import { execFile, execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";

interface Unit {
  file: string;
  output: string;
}

const build = path.resolve("build/native");
const [tidy = "", passed = ""] = process.argv.slice(2);
const version = execFileSync(tidy, ["--version"]);
// clang-tidy comes without the compiler's own headers, such as stddef.h.
const resources = execFileSync("clang++", ["-print-resource-dir"], { encoding: "utf8" }).trim();
const options = ["--quiet", "-p", build, `--extra-arg=-resource-dir=${resources}`];
const units: Unit[] = JSON.parse(fs.readFileSync(`${build}/compile_commands.json`, "utf8"));

/** Covers the rules, and every file of the project that the unit's object was made from. */
function fingerprint({ output }: Unit): string {
  const object = path.relative(build, path.resolve(build, output));
  const listing = execFileSync("ninja", ["-C", build, "-t", "deps", object], { encoding: "utf8" });
  const files = listing
    .split("\n")
    .filter((line) => line.startsWith(" "))
    .map((line) => path.resolve(build, line.trim()))
    .filter((file) => file.startsWith(process.cwd() + path.sep));
  if (files.length === 0) throw new Error(`${object} has not been built.`);
  const hash = createHash("sha256").update(version);
  for (const file of [".clang-tidy", ...files]) hash.update(fs.readFileSync(file));
  return hash.digest("hex");
}

async function check(unit: Unit): Promise<void> {
  const stamp = path.join(passed, fingerprint(unit));
  if (fs.existsSync(stamp)) return;
  try {
    await promisify(execFile)(tidy, [...options, unit.file]);
    fs.writeFileSync(stamp, "");
  } catch (error) {
    console.log((error as { stdout?: string }).stdout || error);
    process.exitCode = 1;
  }
}

fs.mkdirSync(passed, { recursive: true });
const queue = units.values();
await Promise.all(
  Array.from({ length: os.availableParallelism() }, async () => {
    for (const unit of queue) await check(unit);
  }),
);
