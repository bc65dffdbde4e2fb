// From the files that a user gave to one model and its companions.
import { unpack } from "./archives.ts";
import { formatOf } from "./assets.ts";
import { ModelError } from "./errors.ts";
import { type ByteSource, baseName, type ModelFile } from "./files.ts";
import { hasModelExtension } from "./formats.ts";
import type { Core } from "./module.ts";

export interface GivenFile {
  /** The name, with folders if a folder or an archive was given. */
  path: string;
  bytes: ByteSource;
  /** Looks beside the file, where the host can. */
  neighbour?(path: string): ByteSource | undefined;
}

function findModel(core: Core, files: GivenFile[]): GivenFile | undefined {
  const likely = files.filter((file) => hasModelExtension(file.path));
  const others = files.filter((file) => !hasModelExtension(file.path));
  return [...likely, ...others].find((file) => formatOf(core, file.bytes) !== "");
}

/** By path from the model's folder, else in other letter case, else by name if only one has it. */
function findCompanion(model: GivenFile, path: string, files: GivenFile[]): GivenFile | undefined {
  const wanted = model.path.slice(0, model.path.lastIndexOf("/") + 1) + path;
  const loose = (name: string) => name.normalize().toLowerCase();
  const namesakes = files.filter((file) => loose(baseName(file.path)) === loose(baseName(path)));
  return (
    namesakes.findLast((file) => file.path === wanted) ??
    namesakes.findLast((file) => loose(file.path) === loose(wanted)) ??
    (namesakes.length === 1 ? namesakes[0] : undefined)
  );
}

/** Where none of the files is a model, gives the likeliest, so that the core says what it is. */
export function chooseModel(core: Core, given: GivenFile[]): ModelFile {
  const files = given.flatMap(unpack);
  const model =
    (files.length > 1 ? findModel(core, files) : undefined) ??
    files.find((file) => hasModelExtension(file.path)) ??
    (given.length === 1 && files.length !== 1 ? given[0] : files[0]);
  if (!model) throw new ModelError("No file was given.");
  return {
    name: baseName(model.path),
    bytes: model.bytes,
    companion: (path) => findCompanion(model, path, files)?.bytes ?? model.neighbour?.(path),
  };
}
