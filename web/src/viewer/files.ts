// Getting files from the user, and giving files back.
import type { FileSource } from "../worker/protocol.ts";
import type { ModelSource } from "./api.ts";

export function toFileSource(source: ModelSource): FileSource {
  if (typeof source === "string" || source instanceof URL) {
    return { url: new URL(source, document.baseURI).href };
  }
  if (source instanceof File)
    return { path: source.webkitRelativePath || source.name, blob: source };
  return { path: "model", blob: source instanceof Blob ? source : new Blob([source]) };
}

export function sourceName(source: FileSource): string {
  const path = "url" in source ? new URL(source.url).pathname : source.path;
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Shows the browser's file chooser. Resolves with no files if it is dismissed. */
export function pickFiles(parent: ParentNode, kind: "files" | "folder"): Promise<FileSource[]> {
  const input = document.createElement("input");
  input.type = "file";
  input.multiple = true;
  input.hidden = true;
  input.webkitdirectory = kind === "folder";
  // Safari on iOS tells only an input that is in the document what was chosen.
  parent.append(input);
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => {
      input.remove();
      resolve([...(input.files ?? [])].map(toFileSource));
    };
    input.click();
  });
}

async function filesBelow(entry: FileSystemEntry): Promise<FileSource[]> {
  if (entry.isFile) {
    const blob = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), blob }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: FileSource[][] = [];
  // A folder is listed in batches, and an empty one ends the listing.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return files.flat();
    const visible = batch.filter((child) => !child.name.startsWith("."));
    files.push(...(await Promise.all(visible.map(filesBelow))));
  }
}

/** Call it during the drop event: the browser withdraws the data afterwards. */
export async function droppedFiles(data: DataTransfer): Promise<FileSource[]> {
  const found = [...data.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return filesBelow(entry);
    const file = item.getAsFile();
    return file ? [toFileSource(file)] : [];
  });
  return (await Promise.all(found)).flat();
}

/** Keeps letters and digits of any script, so that a model's text can't pose as a path or type. */
export function downloadName(stem: string, extension: string): string {
  const words = stem.match(/[\p{L}\p{M}\p{N}_-]+/gu) ?? ["model"];
  return `${[...words.join("_")].slice(0, 60).join("")}.${extension}`;
}

export function download(blob: Blob, name: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
  // The browser gives no sign of when it has begun to read.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
