// How the core gets at bytes. Reads are synchronous, because C++ waits for them.
import { messageOf } from "./errors.ts";

export interface ByteSource {
  readonly size: number;
  /** @internal The core then reads only the bytes that it needs, with no cache between. */
  readonly isExact?: boolean;
  /** @internal The core then makes no whole copy of its own. */
  readonly isInMemory?: boolean;
  /** Fills all of `into`, or throws an Error that says why it can't. */
  read(offset: number, into: Uint8Array): void;
}

/** The folder in which a file lies, on a disk or a server. */
export interface Folder {
  /**
   * A file in or below it. The path uses "/" and has no "..". Throws an Error with the cause if the
   * file is there but can't be used.
   */
  open(path: string): ByteSource | undefined;
  /** The names of the files in it, where they can be listed. */
  names?(): string[];
}

/** A file that the user gave, or one that was found in a folder or archive that they gave. */
export interface GivenFile {
  /** The name, with folders if a folder or an archive was given. */
  path: string;
  bytes: ByteSource;
  /** Where the host can look for its companions. */
  folder?: Folder;
  /** The user did not pick this file itself. */
  foundIn?: "archive" | "folder";
  /** The file that the host gave, if this one was unpacked from it. */
  origin?: GivenFile;
  /** Why it could not be had. It is then empty. */
  obstacle?: string;
  /** It stays on a server, so reading all of it would be a download. */
  isRemote?: boolean;
  /** Reads all of it, and throws if it fails its archive's checksum. */
  verify?(): void;
}

export interface ModelFile {
  /** Without folders. */
  name: string;
  bytes: ByteSource;
  folder?: Folder;
  /** Does GivenFile.verify for the model and the companions that it uses. */
  verify?(): void;
}

export function memorySource(bytes: Uint8Array): ByteSource {
  return {
    size: bytes.length,
    isInMemory: true,
    read: (offset, into) => into.set(bytes.subarray(offset, offset + into.length)),
  };
}

export function joined(pieces: Uint8Array<ArrayBuffer>[]): Uint8Array<ArrayBuffer> {
  if (pieces[0] && pieces.length === 1) return pieces[0];
  const bytes = new Uint8Array(sizeOf(pieces));
  let filled = 0;
  for (const piece of pieces) {
    bytes.set(piece, filled);
    filled += piece.length;
  }
  return bytes;
}

export function sizeOf(pieces: Uint8Array[]): number {
  return pieces.reduce((size, piece) => size + piece.length, 0);
}

/** The form in which wasm/host_files.cpp takes a source: an exception must not pass through C++. */
export function hostSource(source: ByteSource) {
  return {
    size: source.size,
    isExact: source.isExact,
    isInMemory: source.isInMemory,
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

export function hostFile({ name, bytes, folder }: ModelFile) {
  return {
    name,
    bytes: hostSource(bytes),
    /** The file, nothing if it is absent, or the reason why it can't be used. */
    companion(path: string) {
      try {
        const source = folder?.open(path);
        return source && hostSource(source);
      } catch (error) {
        return messageOf(error);
      }
    },
    neighbourNames: () => folder?.names?.() ?? [],
  };
}

/** At most `length` bytes from `offset` on. */
export function readBytes(
  source: ByteSource,
  offset = 0,
  length = source.size,
): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(Math.max(0, Math.min(length, source.size - offset)));
  if (bytes.length > 0) source.read(offset, bytes);
  return bytes;
}

/** The first bytes, one to a character, for comparing with a signature. */
export function headOf(source: ByteSource, length: number): string {
  return String.fromCharCode(...readBytes(source, 0, length));
}

/** What Git leaves in place of a large file that was not fetched. */
export function isLfsPointer(source: ByteSource): boolean {
  const couldBe = source.size > 100 && source.size < 1024;
  return couldBe && headOf(source, 64).includes("version https://git-lfs");
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** The rest of the path, with its final "/". Empty for a bare name. */
export function folderName(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}
