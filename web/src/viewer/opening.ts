// The ways in which files reach a viewer: as a new model, or as an addition to the open one.
import type { ModelInfo } from "../core/types.ts";
import type { FileSource } from "../worker/protocol.ts";
import { pickFiles, sourceName } from "./files.ts";
import { messageOf } from "./latest.ts";
import type { Sources } from "./loader.ts";
import type { Viewer } from "./viewer.ts";

function areMissingFiles(viewer: Viewer, files: FileSource[]): boolean {
  const missing = viewer.explorer?.model.missingFiles.map((path) => path.toLowerCase()) ?? [];
  return files.every((file) => {
    const name = sourceName(file).toLowerCase();
    return missing.some((path) => path === name || path.endsWith(`/${name}`));
  });
}

/** Opens the model again with more files. If they spoil it, the user gets it back as it was. */
async function amend(viewer: Viewer, list: "files" | "operators", added: FileSource[]) {
  const { loader } = viewer;
  const before = loader.sources as Sources;
  const wasOpen = loader.status.kind === "ready";
  try {
    return await loader.open({ ...before, [list]: [...before[list], ...added] });
  } catch (error) {
    if (wasOpen && loader.status.kind === "failed") {
      await loader.open(before);
      viewer.notices.say(messageOf(error));
    }
    throw error;
  }
}

export function openFiles(
  viewer: Viewer,
  files: FileSource[],
  operators: FileSource[] = [],
): Promise<ModelInfo> {
  const [first] = files;
  if (!first) return Promise.reject(new TypeError("open() needs at least one file."));
  if (areMissingFiles(viewer, files)) return amend(viewer, "files", files);
  // The attributes describe what is open, so that a page can keep them in its address.
  const urls = files.flatMap((file) => ("url" in file ? [file.url] : []));
  const [src, ...companions] = urls.length === files.length ? urls : [];
  viewer.reflection.write({ src, companions: companions.join(" ") });
  if (viewer.loader.sources) viewer.reflection.writePlace({});
  return viewer.loader.open({ files, operators, inputs: new Map() });
}

/** For what the user opens: the frame tells them of a failure. */
export function openQuietly(viewer: Viewer, files: FileSource[]): void {
  if (files.length > 0) openFiles(viewer, files).catch(() => {});
}

export async function chooseModel(viewer: Viewer, kind: "files" | "folder"): Promise<void> {
  openQuietly(viewer, await pickFiles(viewer.root, kind));
}

export async function chooseAddition(viewer: Viewer, list: "files" | "operators"): Promise<void> {
  const added = await pickFiles(viewer.root, "files");
  if (added.length > 0 && viewer.loader.sources) amend(viewer, list, added).catch(() => {});
}
