// Finds a model's companions among the files that came with it, or else in its own folder.
import {
  type ByteSource,
  baseName,
  type Folder,
  folderName,
  type GivenFile,
  isLfsPointer,
} from "./files.ts";

/** Sets aside letter case, and the " (1)" that a browser adds to a second download. */
function loose(path: string): string {
  return path
    .normalize()
    .toLowerCase()
    .replace(/ ?\(\d+\)(?=\.|$)/g, "");
}

export class Companions implements Folder {
  readonly #model: GivenFile;
  readonly #isOnlyModel: boolean;
  readonly #files: GivenFile[];
  readonly #byPath = new Map<string, GivenFile>();
  readonly #byLoosePath = new Map<string, GivenFile>();
  /** Null where several files have the name. */
  readonly #byLooseName = new Map<string, GivenFile | null>();
  readonly #used = new Set<GivenFile>();

  constructor(model: GivenFile, files: GivenFile[], isOnlyModel: boolean) {
    this.#model = model;
    this.#isOnlyModel = isOnlyModel;
    // What lies in a folder on disk is reached through model.folder, which guards against links.
    this.#files = files.filter((file) => file.foundIn !== "folder" && file !== model);
    for (const file of this.#files) {
      const name = loose(baseName(file.path));
      this.#byPath.set(file.path, file);
      this.#byLoosePath.set(loose(file.path), file);
      this.#byLooseName.set(name, this.#byLooseName.has(name) ? null : file);
    }
  }

  open(path: string): ByteSource | undefined {
    const given = this.#findGiven(path);
    if (given?.obstacle) throw new Error(given.obstacle);
    if (given) this.#used.add(given);
    const bytes = given?.bytes ?? this.#model.folder?.open(path);
    if (bytes && isLfsPointer(bytes)) {
      throw new Error('it is a Git LFS pointer. Fetch the file with "git lfs pull"');
    }
    return bytes;
  }

  names(): string[] {
    const places = ["", folderName(this.#model.path)];
    const beside = this.#files.filter(({ path }) => places.includes(folderName(path)));
    const names = beside.map(({ path }) => baseName(path));
    return [...new Set([...names, ...(this.#model.folder?.names?.() ?? [])])];
  }

  verify(): void {
    for (const file of [this.#model, ...this.#used]) file.verify?.();
  }

  #findGiven(path: string): GivenFile | undefined {
    const wanted = folderName(this.#model.path) + path;
    const inPlace = this.#byPath.get(wanted) ?? this.#byLoosePath.get(loose(wanted));
    if (inPlace) return inPlace;
    // Beside other models, a file of the right name in another folder is likely to be theirs.
    const namesake = this.#byLooseName.get(loose(baseName(path)));
    return namesake && (this.#isOnlyModel || !namesake.path.includes("/")) ? namesake : undefined;
  }
}
