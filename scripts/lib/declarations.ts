// Writes dist/types/: the declarations that the package's entries reach. They import nothing from
// outside that folder, because the package has no dependencies.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const root = path.resolve(import.meta.dirname, "../..");
const emitted = path.join(root, "build/types");
const entries = ["netloupe", "core/index"];

/** The modules from outside web/src that the declarations may import, and their copies' names. */
const outsiders: Record<string, string> = {
  "#wasm/netloupe.js": "vendor/wasm",
  "#wasm/seam.js": "vendor/seam",
  comlink: "vendor/comlink/comlink",
};

function emit(): string {
  fs.rmSync(emitted, { recursive: true, force: true });
  // tsc also complains of private modules that it can't declare. Only a needed one is a failure.
  const tsc = spawnSync("tsc", ["-p", "tsconfig.types.json"], { cwd: root, encoding: "utf8" });
  if (tsc.error) throw tsc.error;
  fs.cpSync(path.join(root, "build/wasm/netloupe.d.ts"), path.join(emitted, "vendor/wasm.d.ts"));
  fs.cpSync(path.join(root, "build/wasm/seam.d.ts"), path.join(emitted, "vendor/seam.d.ts"));
  fs.cpSync(
    path.join(root, "node_modules/comlink/dist/umd"),
    path.join(emitted, "vendor/comlink"),
    {
      recursive: true,
    },
  );
  return tsc.stdout;
}

function resolve(specifier: string, importer: string): string {
  if (specifier.startsWith(".")) {
    return path.join(path.dirname(importer), specifier.replace(/\.ts$/, ""));
  }
  const copy = outsiders[specifier];
  if (!copy) throw new Error(`The public types need "${specifier}", by way of ${importer}.ts.`);
  return copy;
}

const complaints = emit();
const needed = new Set(entries);
for (const module of needed) {
  const source = path.join(emitted, `${module}.d.ts`);
  if (!fs.existsSync(source)) throw new Error(`tsc did not declare ${module}.ts:\n${complaints}`);
  const text = fs
    .readFileSync(source, "utf8")
    .replace(/(?<=^(?:import|export) .*from "|import\(")[^"]+/gm, (specifier) => {
      const imported = resolve(specifier, module);
      needed.add(imported);
      return `./${path.relative(path.dirname(module), imported)}.js`;
    });
  const target = path.join(root, "dist/types", `${module}.d.ts`);
  fs.mkdirSync(path.dirname(target), { recursive: true });
  fs.writeFileSync(target, text);
}
