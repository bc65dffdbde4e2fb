import createModule, { type MainModule } from "#wasm/netloupe.js";
import { MissingPart } from "./missing-part.ts";
import { compilePattern } from "./pattern.ts";
import { crc32, inflate } from "./zlib.ts";

/** One instance of the WebAssembly module, with memory of its own. */
export interface Core extends MainModule {
  module: WebAssembly.Module;
  instance: WebAssembly.Instance;
  /** The names of the parts that have been loaded. */
  parts: Set<string>;
  /** Those that are being loaded. */
  arriving: Map<string, Promise<void>>;
  /** Tiny models that came with them, and have not been opened yet. */
  warmUpModels: ArrayBuffer[];
  onCrash?(error: Error): void;
}

export async function instantiate(module: WebAssembly.Module): Promise<Core> {
  let instance: WebAssembly.Instance | undefined;
  const parts = new Set(["core"]);
  /** For src/io/on_demand.h. */
  const requireExtras = () => {
    if (!parts.has("extras")) throw new MissingPart("extras");
  };
  // The glue has no way to be told that instantiation failed.
  const glue = await new Promise<MainModule>((resolve, reject) => {
    const instantiateWasm = (imports: WebAssembly.Imports, receive: (made: unknown) => void) =>
      WebAssembly.instantiate(module, imports).then((made) => {
        instance = made;
        receive(made);
      }, reject);
    createModule({
      instantiateWasm,
      printErr: () => {},
      zlib: { crc32, inflate },
      compilePattern,
      requireExtras,
    }).then(resolve, reject);
  });
  return Object.assign(glue, {
    module,
    instance: instance as WebAssembly.Instance,
    parts,
    arriving: new Map(),
    warmUpModels: [],
  });
}
