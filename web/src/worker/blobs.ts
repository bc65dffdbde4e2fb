import { type ByteSource, memorySource } from "../core/files.ts";

// Only workers have it, so the DOM's types don't.
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

const LARGEST_WHOLE_FILE = 8 * 2 ** 20;

function readBlob(blob: Blob): Uint8Array {
  try {
    return new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));
  } catch {
    // A browser refuses a file that is no longer as it was when it was chosen.
    throw new Error(
      "the file has changed, moved or been locked since it was chosen. Open it again",
    );
  }
}

/** Reads in place, and waits for each read. */
export function blobSource(blob: Blob): ByteSource {
  return {
    size: blob.size,
    read: (offset, into) => into.set(readBlob(blob.slice(offset, offset + into.length))),
  };
}

/** Every read of a Blob costs milliseconds, so a small one is read once. */
export function quickSource(blob: Blob): ByteSource {
  if (blob.size > LARGEST_WHOLE_FILE) return blobSource(blob);
  let whole: ByteSource | undefined;
  return {
    size: blob.size,
    read(offset, into) {
      whole ??= memorySource(readBlob(blob));
      whole.read(offset, into);
    },
  };
}
