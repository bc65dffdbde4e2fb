// Getting files from the user.
import { type Source, toSource } from "./sources.ts";

/** Shows the browser's file chooser. Resolves with no files if it is dismissed. */
export function pickFiles(parent: ParentNode, kind: "files" | "folder"): Promise<Source[]> {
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
      resolve([...(input.files ?? [])].map(toSource));
    };
    input.click();
  });
}

async function filesBelow(entry: FileSystemEntry): Promise<Source[]> {
  if (entry.isFile) {
    const blob = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), blob }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: Source[][] = [];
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
export async function droppedFiles(data: DataTransfer): Promise<Source[]> {
  const found = [...data.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return filesBelow(entry);
    const file = item.getAsFile();
    return file ? [toSource(file)] : [];
  });
  return (await Promise.all(found)).flat();
}
