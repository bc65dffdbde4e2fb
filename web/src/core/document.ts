// The C++ Document, with the types that the build generates from src/document/methods.h.
import type { Document, OpenOptions } from "#wasm/seam.js";
import { translatingErrors } from "./errors.ts";
import { type ByteSource, hostFile, hostSource, type ModelFile } from "./files.ts";
import { MissingPart } from "./missing-part.ts";
import type { Core } from "./module.ts";
import { partOfMethod } from "./part-names.ts";

export interface OpenDocument {
  /** Each throws a ModelError for bad input, and a CrashError if the core itself fails. */
  methods: Document;
  /** What the core knows it by. */
  handle: number;
}

function isByteSource(value: unknown): value is ByteSource {
  return typeof (value as ByteSource | undefined)?.read === "function";
}

/** JSON in which an index into `sources` stands for each file. */
function encode(value: unknown, sources: unknown[] = []): string {
  return JSON.stringify(value, (_key, item) => {
    // Half of a surrogate pair is no valid JSON to the core.
    if (typeof item === "string") return item.toWellFormed();
    return isByteSource(item) ? sources.push(hostSource(item)) - 1 : item;
  });
}

function call(core: Core, handle: number, method: string, parameters: unknown[]): unknown {
  const part = partOfMethod(method);
  if (!core.parts.has(part)) throw new MissingPart(part);
  const sources: unknown[] = [];
  const buffers: ArrayBufferView[] = [];
  const request = encode(parameters, sources);
  const reply = translatingErrors(core, () =>
    core.callMethod(handle, method, request, sources, buffers),
  );
  if (reply === "") return undefined;
  if (buffers.length === 0) return JSON.parse(reply);
  return JSON.parse(reply, (_key, item) => buffers[item?.$buffer] ?? item);
}

export function openDocument(core: Core, file: ModelFile, options: OpenOptions): OpenDocument {
  const handle = translatingErrors(core, () => core.openDocument(hostFile(file), encode(options)));
  const methods = new Proxy({} as Document, {
    get:
      (_target, method: string) =>
      (...parameters: unknown[]) =>
        call(core, handle, method, parameters),
  });
  return { methods, handle };
}
