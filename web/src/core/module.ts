import createModule, { type MainModule } from "#wasm/netloupe.js";
import { crc32, inflate } from "./zlib.ts";

/** One instance of the WebAssembly module, with memory of its own. */
export interface Core extends MainModule {
  onCrash?(error: Error): void;
}

export async function instantiate(compiled: WebAssembly.Module): Promise<Core> {
  // The glue has no way to be told that instantiation failed.
  return new Promise((resolve, reject) => {
    const instantiateWasm = (
      imports: WebAssembly.Imports,
      receive: (instance: WebAssembly.Instance) => void,
    ) => WebAssembly.instantiate(compiled, imports).then(receive, reject);
    createModule({ instantiateWasm, printErr: () => {}, zlib: { crc32, inflate } }).then(
      resolve,
      reject,
    );
  });
}
