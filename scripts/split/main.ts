// Splits the linked module into a core and parts, and optimises each.
// Usage: main.ts BUILD_FOLDER BINARYEN_FOLDER
//
// An entry point is a function that the core calls through a pointer, and only when asked: a
// format's reader, a method of Document, or one that src/io/on_demand.h calls. The core is all that
// can run without them. A part is all else that its entry points can reach, so a part needs no
// other, and two may hold the same code.
import { execFile } from "node:child_process";
import fs from "node:fs";
import { availableParallelism } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { methodParts, partOfMethod } from "../../web/src/core/part-names.ts";
import {
  readSections,
  readTable,
  withBodies,
  withContents,
  withFunctionNames,
  withoutExports,
} from "./binary.ts";
import { type Definition, reachable, readProgram } from "./program.ts";
import { withNopsAfterIndirectCalls } from "./webkit.ts";

const [build = "", binaryen = ""] = process.argv.slice(2);
const at = (name: string) => path.resolve(build, "parts", name);

// With reference types, wasm-split would leave a stub in the core for each function of a part.
const FEATURES = [
  "exception-handling",
  "simd",
  "bulk-memory",
  "sign-ext",
  "mutable-globals",
  "multivalue",
  "nontrapping-float-to-int",
];

const OPTIMISING = [
  // The second round finds what the first one's inlining laid open.
  "-Oz",
  "-Oz",
  "--zero-filled-memory",
  "--low-memory-unused",
  "--always-inline-max-function-size=6",
  // For the reason that CMakeLists.txt gives for NETLOUPE_LESS_INLINING.
  "--one-caller-inline-max-function-size=100",
];

// Emscripten always exports these, which bring printf and signals. wasm/host.js does without them.
const UNUSED_EXPORTS = ["__getTypeName", "_emscripten_timeout"];

async function run(tool: string, ...args: string[]): Promise<void> {
  const features = FEATURES.map((feature) => `--enable-${feature}`);
  await promisify(execFile)(path.join(binaryen, "bin", tool), [...args, ...features]);
}

/** Asks the module itself for the slots of its entry points, by part. */
async function entrySlots(module: Uint8Array<ArrayBuffer>): Promise<Map<string, number[]>> {
  const glue = await import(pathToFileURL(path.resolve(build, "netloupe.js")).href);
  const core = await glue.default({
    instantiateWasm: (imports: WebAssembly.Imports, receive: (instance: unknown) => void) =>
      receive(new WebAssembly.Instance(new WebAssembly.Module(module), imports)),
  });
  const slots = new Map(methodParts.map((part): [string, number[]] => [part, []]));
  core.listEntryPoints((isMethod: boolean, name: string, slot: number) => {
    const part = isMethod ? partOfMethod(name) : name;
    if (part !== "core") slots.set(part, [...(slots.get(part) ?? []), slot]);
  });
  return slots;
}

function addressesOf(definitions: Set<Definition>): Set<number> {
  const addresses = new Set<number>();
  for (const { address, size } of definitions) {
    for (let place = 0; address !== undefined && place < size; place++)
      addresses.add(address + place);
  }
  return addresses;
}

const linked = fs.readFileSync(path.join(build, "netloupe.wasm"));
const program = readProgram(linked);
const entryPoints = new Map(
  [...(await entrySlots(linked))].map(([part, slots]) => [
    part,
    slots.flatMap((slot) => program.table.get(slot) ?? []),
  ]),
);
const onDemand = program.data.filter(({ name }) => name.includes("on_demand_pointer"));
entryPoints.get("extras")?.push(...onDemand.flatMap((pointer) => pointer.addressesUsed));
const roots = program.roots.filter(({ name }) => !UNUSED_EXPORTS.includes(name));
const core = reachable(roots, new Set([...entryPoints.values()].flat()));
const parts = new Map(
  [...entryPoints].map(([part, entries]) => [part, reachable(entries, new Set(), core)]),
);

// wasm-split makes one secondary module. Each part is a copy of it that fills only its own slots,
// from which wasm-opt drops the rest.
fs.rmSync(at(""), { recursive: true, force: true });
fs.mkdirSync(at(""));
// Sorting functions by name puts like beside like, which gzip rewards. Each is renamed to its rank.
const sorted = program.functions.toSorted((left, right) => (left.name < right.name ? -1 : 1));
const ranks = new Map(sorted.map((each, rank) => [each, `f${`${rank}`.padStart(7, "0")}`]));
const names = program.functions.map((each) => ranks.get(each) as string);
const kept = sorted.filter((each) => core.has(each)).map((each) => ranks.get(each));
const code = withContents(linked, readTable(readSections(linked)), new Map());
fs.writeFileSync(at("kept.txt"), kept.join("\n"));
fs.writeFileSync(
  at("whole.wasm"),
  withFunctionNames(withoutExports(code, UNUSED_EXPORTS), program.importedFunctions, names),
);
await run(
  "wasm-opt",
  at("whole.wasm"),
  "-o",
  at("whole.wasm"),
  "-g",
  "--reorder-functions-by-name",
);
await run(
  "wasm-split",
  at("whole.wasm"),
  `--keep-funcs=@${at("kept.txt")}`,
  "--import-namespace=core",
  `--primary-output=${at("primary.wasm")}`,
  `--secondary-output=${at("secondary.wasm")}`,
);

async function writePart(
  part: string,
  source: string,
  definitions: Set<Definition>,
  addresses: Set<number>,
) {
  const module = fs.readFileSync(at(source));
  const table = [...readTable(readSections(module))].filter(([slot]) => {
    const definition = program.table.get(slot);
    // A slot without a definition holds an imported function.
    return definition ? definitions.has(definition) : part === "core";
  });
  const memory = [...program.memory].filter(([address]) => addresses.has(address));
  const file = at(`${part}.wasm`);
  fs.writeFileSync(file, withContents(module, new Map(table), new Map(memory)));
  await run("wasm-opt", file, "-o", file, ...OPTIMISING);
  fs.writeFileSync(file, withBodies(fs.readFileSync(file), withNopsAfterIndirectCalls));

  const bySize = [...definitions].sort((left, right) => right.size - left.size);
  fs.writeFileSync(at(`${part}.txt`), bySize.map(({ size, name }) => `${size} ${name}\n`).join(""));
}

const inCore = addressesOf(core);
const inParts = new Map(
  [...parts].map(([part, all]) => [part, addressesOf(all).difference(inCore)]),
);
const moved = [...inParts.values()].reduce((all, addresses) => all.union(addresses));
const work = [
  () => writePart("core", "primary.wasm", core, new Set(program.memory.keys()).difference(moved)),
  ...[...parts].map(
    ([part, all]) =>
      () =>
        writePart(part, "secondary.wasm", all, inParts.get(part) as Set<number>),
  ),
].values();
// The lanes share one iterator, so each job is taken once.
const lane = async () => {
  for (const job of work) await job();
};
await Promise.all(Array.from({ length: availableParallelism() }, lane));
fs.writeFileSync(at("done"), "");
