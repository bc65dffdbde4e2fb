// How the core gets at bytes. Reads are synchronous, because C++ waits for them.
import { messageOf } from "./errors.ts";

export interface ByteSource {
  readonly size: number;
  /** Fills all of `into`, or throws an Error that says why it can't. */
  read(offset: number, into: Uint8Array): void;
}

export interface ModelFile {
  /** Without folders. */
  name: string;
  bytes: ByteSource;
  /** A file beside or below this one. The path uses "/" and has no "..". */
  companion?(path: string): ByteSource | undefined;
}

export function memorySource(bytes: Uint8Array): ByteSource {
  return {
    size: bytes.length,
    read: (offset, into) => into.set(bytes.subarray(offset, offset + into.length)),
  };
}

/** The form in which wasm/host_files.cpp takes a source: an exception must not pass through C++. */
export function hostSource(source: ByteSource) {
  return {
    size: source.size,
    tryRead(offset: number, into: Uint8Array): string {
      try {
        source.read(offset, into);
        return "";
      } catch (error) {
        return `it could not be read: ${messageOf(error)}`;
      }
    },
  };
}

export function hostFile(file: ModelFile) {
  return {
    name: file.name,
    bytes: hostSource(file.bytes),
    companion(path: string) {
      const source = file.companion?.(path);
      return source && hostSource(source);
    },
  };
}

export function readBytes(source: ByteSource, length = source.size): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(Math.min(length, source.size));
  source.read(0, bytes);
  return bytes;
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
