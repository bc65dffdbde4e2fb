// Each format's operator table and schemas, zipped. They are loaded when a file needs them.
import { unzipSync } from "fflate";
import { translatingErrors } from "./errors.ts";
import { type ByteSource, hostSource } from "./files.ts";
import type { Core } from "./module.ts";

export type AssetLoader = (format: string) => Promise<ArrayBuffer>;

const provided = new WeakMap<Core, Set<string>>();

/** "" if no reader knows the bytes. */
export function formatOf(core: Core, bytes: ByteSource): string {
  return translatingErrors(core, () => core.formatOf(hostSource(bytes)));
}

export async function provideAssets(core: Core, format: string, load: AssetLoader): Promise<void> {
  const formats = provided.get(core) ?? new Set();
  provided.set(core, formats);
  if (format === "" || formats.has(format)) return;
  const files = unzipSync(new Uint8Array(await load(format)));
  for (const [name, bytes] of Object.entries(files)) core.provideAsset(name, bytes);
  translatingErrors(core, () => core.parseTable(format));
  formats.add(format);
}
