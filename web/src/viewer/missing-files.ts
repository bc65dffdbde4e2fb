// Recognises the files that a model misses, also after a browser has renamed them.
import { baseName } from "../core/files.ts";
import type { ModelInfo } from "../core/types.ts";
import { type Source, sourceName } from "./sources.ts";

/** What browsers and file managers add to a second copy: "a (1).bin", "a(1).bin", "a copy.bin". */
const COPY_MARK = / ?\(\d+\)(?=\.|$)| (- )?copy( \d+)?(?=\.|$)/g;

const folded = (name: string) => name.normalize().toLowerCase();

/** The companions that the model lacks, for whatever reason. */
export function wantedFiles({ missingFiles, unusableFiles }: ModelInfo): string[] {
  return [...missingFiles, ...unusableFiles];
}

/** The file under the name by which the model asks for it. */
export function renamed(file: Source, path: string): Source {
  return "blob" in file && sourceName(file) !== baseName(path) ? { ...file, path } : file;
}

/** Those of the files that the model misses. */
export function findMissing(missingPaths: string[], files: Source[]): Source[] {
  return files.flatMap((file) => {
    const name = folded(sourceName(file));
    const named = (wanted: string) =>
      missingPaths.find((path) => folded(baseName(path)) === wanted);
    const path = named(name) ?? named(name.replace(COPY_MARK, ""));
    return path === undefined ? [] : [renamed(file, path)];
  });
}
