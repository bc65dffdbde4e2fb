// The licence notices of all that dist/ bundles, gathered from the installed packages.
import fs from "node:fs";
import path from "node:path";
import type { Plugin } from "vite";

interface Notice {
  title: string;
  text: string;
}

const root = path.resolve(import.meta.dirname, "../..");
const packageFolders = new Set<string>();

/** Notes each npm package that has code in a bundle. */
export const recordPackages: Plugin = {
  name: "record-packages",
  renderChunk(_code, chunk) {
    for (const [id, { renderedLength }] of Object.entries(chunk.modules)) {
      const folder = /^\/.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0];
      if (folder && renderedLength > 0) packageFolders.add(folder);
    }
  },
};

function read(...parts: string[]): string {
  return fs.readFileSync(path.join(...parts), "utf8");
}

function excerpt(pattern: RegExp, ...parts: string[]): string {
  const found = pattern.exec(read(...parts));
  if (!found) throw new Error(`${path.join(...parts)} no longer has the expected notice.`);
  return found[0];
}

function toolchainFolder(variable: string): string {
  const folder = process.env[variable];
  if (!folder) throw new Error(`${variable} is not set. scripts/build sets it.`);
  return folder;
}

function npmNotice(folder: string): Notice {
  const { name, version } = JSON.parse(read(folder, "package.json"));
  const files = fs.readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled, but has no licence file.`);
  return { title: `${name} ${version}`, text: files.map((file) => read(folder, file)).join("\n") };
}

/** The libraries in netloupe.wasm, and Emscripten's glue in the scripts. */
function compiledNotices(): Notice[] {
  const emscripten = toolchainFolder("EMSCRIPTEN");
  const system = path.join(emscripten, "system/lib");
  const headers = path.join(toolchainFolder("CMAKE_PREFIX_PATH"), "include");

  // Two libraries install no licence file: a header has the notice, and names standard terms.
  const headerNotice = (header: string) =>
    excerpt(/^[\s\S]*?under the License\./, headers, header).replace(/^(\/\/|\/\*| \*) ?/gm, "");
  const mitTerms = excerpt(/Permission is hereby granted[\s\S]*/, root, "LICENSE");
  const apacheTerms = excerpt(
    / +Apache License\s+Version 2\.0[\s\S]*?END OF TERMS AND CONDITIONS/,
    system,
    "libcxx/LICENSE.TXT",
  );

  return [
    { title: "Protocol Buffers", text: read(toolchainFolder("PROTOBUF_SOURCE"), "LICENSE") },
    {
      title: "FlatBuffers",
      text: `${headerNotice("flatbuffers/flatbuffers.h")}\n\n${apacheTerms}`,
    },
    { title: "RapidJSON", text: `${headerNotice("rapidjson/rapidjson.h")}\n\n${mitTerms}` },
    { title: "pugixml", text: read(toolchainFolder("PUGIXML_SOURCE"), "LICENSE.md") },
    { title: "Emscripten", text: read(emscripten, "LICENSE") },
    { title: "musl", text: read(system, "libc/musl/COPYRIGHT") },
    { title: "libc++", text: read(system, "libcxx/LICENSE.TXT") },
    { title: "libc++abi", text: read(system, "libcxxabi/LICENSE.TXT") },
    { title: "libunwind", text: read(system, "libunwind/LICENSE.TXT") },
    { title: "compiler-rt", text: read(system, "compiler-rt/LICENSE.TXT") },
  ];
}

/** Call it after the last bundle. */
export function noticesText(): string {
  const rule = "#".repeat(80);
  const sections = [
    { title: "netloupe", text: read(root, "LICENSE") },
    ...compiledNotices(),
    ...[...packageFolders].sort().map(npmNotice),
  ].map(({ title, text }) => `${rule}\n# ${title}\n${rule}\n\n${text.trim()}\n`);
  const preface = "The licences of netloupe and of the software that its files contain.\n";
  return [preface, ...sections].join("\n");
}
