// Writes the WebAssembly files of dist/: the core, and each part gzipped, so that it travels small
// from any server. web/src/core/parts.ts loads them.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import formats from "../../src/formats/formats.json" with { type: "json" };
import { methodParts } from "../../web/src/core/part-names.ts";
import { EMPTY_MODULE, withCustomSections } from "../split/binary.ts";
import { compressibleReflection } from "./reflection.ts";

const at = (relative: string) => path.resolve(import.meta.dirname, "../..", relative);

export const partNames = [...formats.map((format) => format.name), ...methodParts];

interface FormatEntry {
  name: string;
  uses: string[];
  tables?: string[];
}

/** A format's tables, and the reflection data of its own schemas and of those that it shares. */
function assetsOf({ name: format, uses, tables = [] }: FormatEntry): Record<string, Uint8Array> {
  const schemas = [format, ...uses]
    .filter((folder) => fs.existsSync(at(`src/formats/${folder}`)))
    .flatMap((folder) => fs.readdirSync(at(`src/formats/${folder}`)))
    // The other schemas of its folder include this one.
    .filter((name) => name.endsWith(".fbs") && name !== "operator.fbs")
    .map((name) => name.replace(".fbs", ".bfbs"));
  const read = (name: string) => fs.readFileSync(at(`build/wasm/assets/${name}`));
  return Object.fromEntries([
    ...[...tables, format].map((name) => [`${name}.json`, read(`${name}.json`)]),
    ...schemas.map((name) => [name, compressibleReflection(read(name))]),
  ]);
}

/** A format may bring tiny models, for web/src/worker/warm-up.ts. Their sections share one name. */
function withWarmUps(module: Uint8Array, part: string): Uint8Array {
  return fs
    .globSync(`src/formats/${part}/warm-up*.bin`, { cwd: at("") })
    .sort()
    .reduce(
      (all, file) => withCustomSections(all, { "warm-up": fs.readFileSync(at(file)) }),
      module,
    );
}

/** Only an optimised build is split. In any other, the core holds all the code. */
function codeOf(part: string): Uint8Array {
  if (fs.existsSync(at("build/wasm/parts")))
    return fs.readFileSync(at(`build/wasm/parts/${part}.wasm`));
  return part === "core" ? fs.readFileSync(at("build/wasm/netloupe.wasm")) : EMPTY_MODULE;
}

/** libdeflate packs 5% tighter than zlib. */
function gzipped(input: Uint8Array): Uint8Array {
  return execFileSync("libdeflate-gzip", ["-12", "-c"], { input });
}

export function writeParts(): void {
  const core = codeOf("core");
  const hash = createHash("sha256").update(fs.readFileSync(at("build/wasm/netloupe.wasm")));
  const build = Buffer.from(hash.update(core).digest("hex").slice(0, 16));
  fs.writeFileSync(at("dist/netloupe.wasm"), withCustomSections(core, { build }));

  for (const part of partNames) {
    const format = formats.find(({ name }) => name === part);
    const assets = format ? assetsOf(format) : {};
    const list = Buffer.from(Object.keys(assets).join(" "));
    const sections = { build, assets: list, ...assets };
    const module = withWarmUps(withCustomSections(codeOf(part), sections), part);
    fs.writeFileSync(at(`dist/netloupe-${part}.bin`), gzipped(module));
  }
}

/** The addresses are spelled out, so that the bundlers of our users find and copy the files. */
export function writePartUrls(): void {
  const entries = partNames.map(
    (name) => `  ${name}: new URL("./netloupe-${name}.bin", import.meta.url),\n`,
  );
  const file = at("build/generated/part-urls");
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(`${file}.js`, `export const partUrls = {\n${entries.join("")}};\n`);
  fs.writeFileSync(`${file}.d.ts`, "export const partUrls: Record<string, URL>;\n");
}
