// Files on the disk, as the core's sources.
import fs from "node:fs";
import path from "node:path";
import { getSystemErrorMap } from "node:util";
import { messageOf } from "../core/errors.ts";
import { type ByteSource, type Folder, type GivenFile, memorySource } from "../core/files.ts";

const MOST_FILES_IN_FOLDER = 50_000;

/** "no such file or directory" */
function causeOf(error: unknown): string {
  const known = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0);
  return known?.[1] ?? messageOf(error);
}

/** "model.onnx: no such file or directory" */
export function fileError(file: string, error: unknown): Error {
  return new Error(`${file}: ${causeOf(error)}`);
}

export function withName<Result>(file: string, use: (file: string) => Result): Result {
  try {
    return use(file);
  } catch (error) {
    throw fileError(file, error);
  }
}

function isUnchanged(before: fs.Stats, now: fs.Stats): boolean {
  return (["dev", "ino", "size", "mtimeMs"] as const).every((key) => before[key] === now[key]);
}

function diskSource(file: string, status: fs.Stats): ByteSource {
  return {
    size: status.size,
    // A model can have more companions than a process may keep open.
    read(offset, into) {
      const descriptor = fs.openSync(file, "r");
      try {
        const count = fs.readSync(descriptor, into, 0, into.length, offset);
        if (count < into.length || !isUnchanged(status, fs.fstatSync(descriptor))) {
          throw new Error(`${path.basename(file)} has changed since it was opened`);
        }
      } finally {
        fs.closeSync(descriptor);
      }
    },
  };
}

/** The folder of a model's file. No link may lead out of it. */
export class DiskFolder implements Folder {
  /** Each companion that was found, usable or not, by its path from the folder. */
  readonly found = new Map<string, string>();
  /** A reader looked for companions that the model does not name. */
  wasListed = false;
  readonly #folder: string;
  readonly #listings = new Map<string, Map<string, string>>();

  constructor(readonly modelFile: string) {
    this.#folder = path.dirname(modelFile);
  }

  open(relative: string): ByteSource | undefined {
    const file = this.#spelledAsOnDisk(path.join(this.#folder, relative));
    if (!file) return undefined;
    this.found.set(relative, file);
    if (!fs.existsSync(file)) throw new Error("it is a link to a file that is not there");
    const real = fs.realpathSync(file);
    if (!this.#holds(real)) throw new Error("it is a link that leads out of the model's folder");
    const status = fs.statSync(real);
    if (!status.isFile()) throw new Error("it is not an ordinary file");
    try {
      fs.accessSync(real, fs.constants.R_OK);
    } catch (error) {
      throw new Error(causeOf(error));
    }
    return diskSource(real, status);
  }

  names(): string[] {
    this.wasListed = true;
    return [...this.#listing(this.#folder).values()].filter((name) => !name.startsWith("."));
  }

  /** In Hugging Face's cache, the model and its companions are all links into one other folder. */
  #holds(real: string): boolean {
    const isBelow = real.startsWith(path.join(fs.realpathSync(this.#folder), path.sep));
    return isBelow || path.dirname(real) === path.dirname(fs.realpathSync(this.modelFile));
  }

  /** A file that came from Windows or macOS may differ in letter case. */
  #spelledAsOnDisk(wanted: string): string | undefined {
    if (fs.existsSync(wanted)) return wanted;
    const name = this.#listing(path.dirname(wanted)).get(path.basename(wanted).toLowerCase());
    return name && path.join(path.dirname(wanted), name);
  }

  /** The names in a folder, by their lower case. */
  #listing(folder: string): Map<string, string> {
    let listing = this.#listings.get(folder);
    if (!listing) {
      listing = new Map(namesIn(folder).map((name) => [name.toLowerCase(), name]));
      this.#listings.set(folder, listing);
    }
    return listing;
  }
}

/** None if it is no folder, or may not be listed. */
function namesIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder).sort();
  } catch {
    return [];
  }
}

export interface DiskFile extends GivenFile {
  folder: DiskFolder;
}

/** The visible files in and below a folder. Links to files count, but links to folders don't. */
function* filesBelow(folder: string, shownAs: string): Generator<DiskFile> {
  for (const name of namesIn(folder).filter((each) => !each.startsWith("."))) {
    const file = path.join(folder, name);
    const status = fs.existsSync(file) ? fs.statSync(file) : undefined;
    if (status?.isFile()) {
      const bytes = diskSource(file, status);
      yield { path: shownAs + name, bytes, folder: new DiskFolder(file), foundIn: "folder" };
    } else if (status && fs.lstatSync(file).isDirectory()) {
      yield* filesBelow(file, `${shownAs}${name}/`);
    }
  }
}

function folderContents(folder: string): DiskFile[] {
  // A package is one model, which is known by the package's name.
  const name = path.basename(path.resolve(folder));
  const files: DiskFile[] = [];
  for (const file of filesBelow(folder, /\.mlpackage$/i.test(name) ? `${name}/` : "")) {
    if (files.push(file) > MOST_FILES_IN_FOLDER) {
      throw new Error("this folder holds too many files to search. Name the model's file in it");
    }
  }
  if (files.length === 0) throw new Error("this folder is empty");
  return files;
}

/** The file at this path, or all that lie in the folder at this path. */
export function filesAt(place: string): DiskFile[] {
  return withName(place, () => {
    const status = fs.statSync(place);
    fs.accessSync(place, fs.constants.R_OK);
    if (status.isDirectory()) return folderContents(place);
    const bytes = bytesAt(place, status);
    return [{ path: path.basename(place), bytes, folder: new DiskFolder(place) }];
  });
}

export function fileBytes(file: string): ByteSource {
  return withName(file, () => bytesAt(file, fs.statSync(file)));
}

/** A pipe has no size, and can be read only once. */
function bytesAt(file: string, status: fs.Stats): ByteSource {
  return status.isFile() ? diskSource(file, status) : memorySource(fs.readFileSync(file));
}
