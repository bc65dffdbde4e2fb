// From the files that a user gave to one model and its companions.
import { Companions } from "./companions.ts";
import { ChoiceError, ModelError, translatingErrors } from "./errors.ts";
import { baseName, type GivenFile, hostSource, type ModelFile, readBytes } from "./files.ts";
import { hasModelExtension } from "./formats.ts";
import type { Core } from "./module.ts";

export interface Choice {
  /** Which model to open, by its path in the folder or archive, or the end of that path. */
  entry?: string;
  /** Where there are several, throw a ChoiceError rather than take the first. */
  ask?: boolean;
}

export interface ChosenModel extends ModelFile {
  /** As GivenFile.path. */
  path: string;
  /** The given file that is the model, or that holds it. */
  origin: GivenFile;
  /** The model's path in that file, if that is an archive. */
  entry?: string;
  /** The paths of all the models in its folder or archive. */
  entries: string[];
  /** "" if no reader knows the file. */
  format: string;
}

/** Enough for a bundle in a bundle in a .tar.gz. */
const DEEPEST_NESTING = 4;
const ARCHIVE_NAME = /\.(zip|gz|tgz|tar|task|litertlm)$/i;
/** An archive whose models work together. */
export const BUNDLE_NAME = /\.(task|litertlm)$/i;
/** Some models end so, but most files that do are something else. */
const COMMON_ENDING = /\.(bin|json|xml)$/i;
const SHARD_NUMBER = /-\d{5}-of-\d{5}(?=\.[^./]+$)/;
const PACKAGE_NAME = /([^/]+\.mlpackage)\/Data\/[^/]+\/[^/]+$/i;

function isReadable({ bytes }: GivenFile): boolean {
  try {
    readBytes(bytes, 0, 1);
    return true;
  } catch {
    return false;
  }
}

/** The shards of a model count as one: their index if there is one, or else the first of them. */
function withoutShards(models: GivenFile[]): GivenFile[] {
  const indexes = models.filter(({ path }) => path.endsWith(".index.json"));
  const seen = new Set(indexes.map(({ path }) => path.replace(/\.index\.json$/, "")));
  const shards = models.filter(({ path }) => SHARD_NUMBER.test(path));
  const extras = new Set<GivenFile>();
  for (const shard of shards.sort((one, other) => one.path.localeCompare(other.path))) {
    const whole = shard.path.replace(SHARD_NUMBER, "");
    if (seen.has(whole)) extras.add(shard);
    seen.add(whole);
  }
  return models.filter((model) => !extras.has(model));
}

/** Remembers what each file is, since finding out means reading it. */
class Recognizer {
  readonly #formats = new Map<GivenFile, string>();

  constructor(readonly core: Core) {}

  formatOf(file: GivenFile): string {
    const format =
      this.#formats.get(file) ??
      translatingErrors(this.core, () => this.core.formatOf(hostSource(file.bytes)));
    this.#formats.set(file, format);
    return format;
  }

  /** Those that are named like models if any of them is one, or else any that a reader knows. */
  models(files: GivenFile[]): GivenFile[] {
    const isModel = (file: GivenFile) => this.formatOf(file) !== "";
    // A damaged entry is kept, so that it gets its own message and no other opens in its place.
    const named = files
      .filter((file) => hasModelExtension(file.path))
      .filter((file) => isModel(file) || !isReadable(file));
    return withoutShards(named.length > 0 ? named : files.filter(isModel));
  }
}

/** Beside a model, only bundles and the archives that the user picked are worth opening. */
function wrappersAmong(files: GivenFile[], recognizer: Recognizer): GivenFile[] {
  if (recognizer.models(files).length === 0) return files;
  return files.filter(
    (file) =>
      (file.foundIn ? BUNDLE_NAME : ARCHIVE_NAME).test(file.path) && !recognizer.formatOf(file),
  );
}

async function unpackAll(given: GivenFile[], recognizer: Recognizer): Promise<GivenFile[]> {
  let wrappers = wrappersAmong(given, recognizer);
  if (wrappers.length === 0) return given;
  const { Unpacker } = await import("./archives/unpacker.ts");
  const unpacker = new Unpacker(recognizer.core, given);
  let files = given;
  for (let depth = 0; depth < DEEPEST_NESTING; depth++) {
    const contents = new Map(wrappers.map((file) => [file, unpacker.unpack(file)]));
    const found = new Set([...contents.values()].flatMap((inside) => inside ?? []));
    if (found.size === 0) break;
    files = files.flatMap((file) => contents.get(file) ?? file);
    wrappers = wrappersAmong(files, recognizer).filter((file) => found.has(file));
  }
  return files;
}

function isPicked(file: GivenFile | undefined): boolean {
  return !file || (!file.foundIn && (file.folder !== undefined || !file.path.includes("/")));
}

function pick(models: GivenFile[], { entry, ask }: Choice): GivenFile | undefined {
  const paths = models.map(({ path }) => path);
  // Of files that the user picked one by one, the first is the model.
  if (isPicked(models[0])) return models[0];
  if (entry !== undefined) {
    const exact = models.find(({ path }) => path === entry);
    const near = models.filter(({ path }) => `/${path}/`.includes(`/${entry}/`));
    const chosen = exact ?? (near.length === 1 ? near[0] : undefined);
    if (chosen) return chosen;
    throw new ChoiceError(`"${entry}" does not name one of the models here.`, paths);
  }
  if (!ask || models.length < 2) return models[0];
  throw new ChoiceError(`There are ${models.length} models here.`, paths);
}

/** The file of which the core should say what it is, where none is a model. */
function likeliest(given: GivenFile[], files: GivenFile[]): GivenFile {
  const picked = given.find((file) => !file.foundIn);
  const named = files.find(({ path }) => hasModelExtension(path) && !COMMON_ENDING.test(path));
  const file = named ?? (files.length === 1 ? files[0] : picked);
  if (file) return file;
  throw new ModelError(given.length > 0 ? "The folder holds no model." : "No file was given.");
}

export async function chooseModel(
  core: Core,
  given: GivenFile[],
  choice: Choice = {},
): Promise<ChosenModel> {
  const recognizer = new Recognizer(core);
  const files = await unpackAll(given, recognizer);
  const models = recognizer.models(files);
  const model = pick(models, choice) ?? likeliest(given, files);
  const companions = new Companions(model, files, models.length < 2);
  const origin = model.origin ?? model;
  const prefix = origin.foundIn ? `${origin.path}/` : "";
  return {
    path: model.path,
    origin,
    entry: model.foundIn === "archive" ? model.path.replace(prefix, "") : undefined,
    entries: isPicked(model) ? [] : models.map(({ path }) => path),
    name: model.path.match(PACKAGE_NAME)?.[1] ?? baseName(model.path),
    format: recognizer.formatOf(model),
    bytes: model.bytes,
    folder: companions,
    verify: () => companions.verify(),
  };
}
