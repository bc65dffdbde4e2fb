// Opens the files that wrap models: zip (MediaPipe's .task too), gzip, tar, LiteRT-LM and C source.
import { CrashError, ModelError, messageOf } from "../errors.ts";
import { baseName, type GivenFile, headOf } from "../files.ts";
import type { Core } from "../module.ts";
import { cArrays, isCSource } from "./c-array.ts";
import { Allowance, type Entry } from "./entry.ts";
import { gunzip } from "./gzip.ts";
import { unbundle } from "./litertlm.ts";
import { untar } from "./tar.ts";
import { unzip } from "./zip.ts";

/** What macOS adds to an archive. */
const CLUTTER = /(^|\/)(__MACOSX\/|\._)/;
/** What an entry costs in memory, whatever its size. */
const ENTRY_BYTES = 1024;

export class Unpacker {
  readonly #core: Core;
  readonly #allowance: Allowance;

  constructor(core: Core, given: GivenFile[]) {
    this.#core = core;
    this.#allowance = new Allowance(given.reduce((size, file) => size + file.bytes.size, 0));
  }

  /** The files inside, or nothing if it wraps none. */
  unpack(file: GivenFile): GivenFile[] | undefined {
    try {
      const files = this.#contents(file);
      const origin = file.origin ?? file;
      return files.length > 0 ? files.map((inside) => ({ ...inside, origin })) : undefined;
    } catch (error) {
      if (error instanceof CrashError) throw error;
      throw new ModelError(`${baseName(file.path)}: ${messageOf(error)}`);
    }
  }

  #contents(file: GivenFile): GivenFile[] {
    const head = headOf(file.bytes, 512);
    if (head.startsWith("\x1f\x8b\x08")) {
      const path = file.path.replace(/\.gz$/i, "").replace(/\.tgz$/i, ".tar");
      return [{ ...file, path, bytes: gunzip(file.bytes, this.#allowance), isRemote: false }];
    }
    const entries = this.#entries(file, head).filter(({ path }) => !CLUTTER.test(path));
    this.#allowance.spend(entries.length * ENTRY_BYTES);
    // The archive that the user picked needs no mention in the paths, but one inside it does.
    const prefix = file.foundIn ? `${file.path}/` : "";
    return entries.map((entry) => ({
      isRemote: file.isRemote,
      verify: file.verify,
      ...entry,
      path: prefix + entry.path.replace(/^(\.?\/)+/, ""),
      foundIn: "archive",
    }));
  }

  #entries(file: GivenFile, head: string): Entry[] {
    // MediaPipe puts zeros before the first header, to align the model.
    if (head.replace(/^\0+/, "").startsWith("PK\x03\x04")) {
      return unzip(this.#core, file, this.#allowance);
    }
    if (head.startsWith("ustar", 257)) return untar(file.bytes);
    if (head.startsWith("LITERTLM")) return unbundle(file.bytes);
    return isCSource(file.bytes) ? cArrays(file.bytes, this.#allowance) : [];
  }
}
