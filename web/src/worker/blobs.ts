import { type ByteSource, memorySource } from "../core/files.ts";

// Only workers have it, so the DOM's types don't.
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

const largestWholeFile = 8 * 2 ** 20;

/** Reads in place, and waits for each read. */
export function blobSource(blob: Blob): ByteSource {
  const reader = new FileReaderSync();
  return {
    size: blob.size,
    read(offset, into) {
      into.set(new Uint8Array(reader.readAsArrayBuffer(blob.slice(offset, offset + into.length))));
    },
  };
}

/** Every read of a Blob costs milliseconds, so a small one is read once. */
export function quickSource(blob: Blob): ByteSource {
  if (blob.size > largestWholeFile) return blobSource(blob);
  let whole: ByteSource | undefined;
  return {
    size: blob.size,
    read(offset, into) {
      whole ??= memorySource(new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob)));
      whole.read(offset, into);
    },
  };
}
