// Loads the parts of the code that the core leaves out. A part is a WebAssembly module that fills
// slots of the core's function table. A format's part also carries its tables and schemas.
import { translatingErrors } from "./errors.ts";
import { MissingPart } from "./missing-part.ts";
import type { Core } from "./module.ts";

export type PartLoader = (part: string) => Promise<WebAssembly.Module>;

/** scripts/lib/parts.ts writes these custom sections. */
function sectionText(module: WebAssembly.Module, name: string): string {
  return new TextDecoder().decode(WebAssembly.Module.customSections(module, name)[0]);
}

/** Calls that ask for a part at the same time share one loading of it. */
export async function providePart(core: Core, part: string, load: PartLoader): Promise<void> {
  if (part === "" || core.parts.has(part)) return;
  const { arriving } = core;
  if (!arriving.has(part)) {
    arriving.set(
      part,
      addPart(core, part, load).finally(() => arriving.delete(part)),
    );
  }
  await arriving.get(part);
}

async function addPart(core: Core, part: string, load: PartLoader): Promise<void> {
  const module = await load(part);
  // Code of another build would run with the wrong addresses.
  if (sectionText(module, "build") !== sectionText(core.module, "build")) {
    throw new Error(`netloupe-${part}.bin is of another version of netloupe. Reload the page.`);
  }
  await WebAssembly.instantiate(module, { core: core.instance.exports });
  for (const name of sectionText(module, "assets").split(" ").filter(Boolean)) {
    core.provideAsset(name, WebAssembly.Module.customSections(module, name)[0] as ArrayBuffer);
  }
  translatingErrors(core, () => core.parseTable(part));
  core.warmUpModels.push(...WebAssembly.Module.customSections(module, "warm-up"));
  core.parts.add(part);
}

/** Makes the call, and makes it again after loading each part that it turns out to need. */
export async function withParts<Result>(
  core: Core,
  load: PartLoader,
  call: () => Result,
): Promise<Result> {
  try {
    return call();
  } catch (error) {
    if (!(error instanceof MissingPart)) throw error;
    await providePart(core, error.part, load);
    return withParts(core, load, call);
  }
}
