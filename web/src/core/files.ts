// How the core gets at bytes. Reads are synchronous, because C++ waits for them.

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
