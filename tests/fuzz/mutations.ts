// Seeded truncations and byte flips through the real module, where size_t has 32 bits.
//   node tests/fuzz/mutations.ts FOLDER COUNT [SEED]
// Prints a line for each trap, hang or unexplained error, and exits 1 if there was one.
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { isMainThread, parentPort, Worker } from "node:worker_threads";
import { ModelError, openModel, svgPieces } from "../../dist/core.js";

const hangSeconds = 30;
const [folder = "", count = "0", seed = "1"] = process.argv.slice(2);

/** A 32-bit xorshift, so that one case can be made again from its seed and number alone. */
function randomFor(index: number) {
  let state = Math.imul(index + 1, 0x9e3779b1) ^ Math.imul(Number(seed), 0x85ebca6b) || 1;
  return (below: number) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % Math.max(1, below);
  };
}

function mutated(original: Buffer, random: (below: number) => number): Buffer {
  if (random(5) === 0) return original.subarray(0, random(original.length));
  const bytes = Buffer.from(original);
  for (let flips = 1 + random(4); flips > 0; flips--) {
    // Structure lies mostly at the two ends of a file, and weights between.
    const near = random(Math.min(bytes.length, 2 ** (6 + random(12))));
    const place = [near, bytes.length - 1 - near, random(bytes.length)][random(3)];
    bytes[place] = [bytes[place] ^ (1 << random(8)), 0xff, 0x7f, random(256)][random(4)];
  }
  return bytes;
}

const files = fs
  .readdirSync(folder, { recursive: true, withFileTypes: true })
  .filter(
    (entry) =>
      entry.isFile() && !/\.(tsv|md|data|weight)$|(?<!\.param)\.bin$|^expected/.test(entry.name),
  )
  .map((entry) => path.join(entry.parentPath, entry.name))
  .sort();

function caseFiles(index: number) {
  const file = files[index % files.length];
  const stem = file.replace(/\.(tnnproto|tnnmodel|param|param\.bin|xml|pte|ptd)$/, "");
  const companions = [".tnnproto", ".tnnmodel", ".weight", ".data", ".bin", ".pte", ".ptd"]
    .map((ending) => stem + ending)
    .filter((other) => other !== file && fs.existsSync(other));
  return [file, ...companions].map((name) => ({
    name: path.basename(name),
    bytes: name === file ? mutated(fs.readFileSync(name), randomFor(index)) : fs.readFileSync(name),
  }));
}

async function tryCase(index: number): Promise<string> {
  const given = caseFiles(index);
  let session: Awaited<ReturnType<typeof openModel>>;
  try {
    session = await openModel(given);
  } catch (error) {
    const isExplained =
      error instanceof ModelError && given.some(({ name }) => error.message.startsWith(name));
    return isExplained ? "refused" : `${error}`;
  }
  try {
    JSON.parse(Buffer.concat([...session.run({ kind: "json" })]).toString());
    JSON.parse(Buffer.concat([...session.run({ kind: "check" })]).toString());
    let svg = "";
    for await (const piece of svgPieces(session.stage, { graph: 0 })) svg += piece;
    session.close();
    return svg.trimEnd().endsWith("</svg>") ? "drawn" : "the SVG is incomplete";
  } catch (error) {
    return `${error}`;
  }
}

async function runAll() {
  const start = () => new Worker(import.meta.filename, { argv: process.argv.slice(2) });
  const totals = { drawn: 0, refused: 0, failed: 0 };
  let worker = start();
  for (let index = 0; index < Number(count); index++) {
    worker.postMessage(index);
    const signal = AbortSignal.timeout(hangSeconds * 1000);
    const [outcome] = await once(worker, "message", { signal }).catch((error) => [`${error}`]);
    if (outcome === "drawn" || outcome === "refused") {
      totals[outcome]++;
      continue;
    }
    totals.failed++;
    const [{ name, bytes }] = caseFiles(index);
    fs.mkdirSync("build/fuzz/finds", { recursive: true });
    fs.writeFileSync(`build/fuzz/finds/${index}-${name}`, bytes);
    console.log(`build/fuzz/finds/${index}-${name}: ${outcome}`);
    await worker.terminate();
    worker = start();
  }
  await worker.terminate();
  console.log(JSON.stringify(totals));
  process.exitCode = totals.failed > 0 ? 1 : 0;
}

if (isMainThread) {
  await runAll();
} else {
  parentPort?.on("message", async (index) => parentPort?.postMessage(await tryCase(index)));
}
