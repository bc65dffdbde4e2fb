import { type ByteSource, memorySource } from "../core/files.ts";
import { type Span, Trail } from "./read-ahead.ts";

// Only workers have it, so the DOM's types don't.
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

const LARGEST_WHOLE_FILE = 8 * 2 ** 20;
const GUESSES_PER_READ = 32;
const LARGEST_GUESS = 64 * 2 ** 10;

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

/**
 * Reads in place, and waits for each read. Many slices in one read cost about half as much as a
 * read for each, so the headers that are likely to be next come along.
 */
export function blobSource(blob: Blob): ByteSource {
  const trail = new Trail();
  let ahead: { start: number; bytes: Uint8Array }[] = [];

  function readTogether(spans: Span[]) {
    const slices = spans.map(({ start, end }) => blob.slice(start, end));
    const all = readBlob(new Blob(slices));
    let position = 0;
    ahead = spans.map(({ start }, index) => {
      const bytes = all.subarray(position, position + (slices[index] as Blob).size);
      position += bytes.length;
      return { start, bytes };
    });
  }

  function read(offset: number, into: Uint8Array) {
    const end = offset + into.length;
    trail.add(offset, end);
    const holding = () =>
      ahead.find(({ start, bytes }) => start <= offset && end <= start + bytes.length);
    if (into.length <= LARGEST_GUESS && !holding()) {
      const guesses = trail
        .predict(GUESSES_PER_READ)
        .slice(1)
        .filter((span) => span.start >= 0 && span.end - span.start <= LARGEST_GUESS);
      if (guesses.length > 0) readTogether([{ start: offset, end }, ...guesses]);
    }
    const piece = holding();
    into.set(
      piece?.bytes.subarray(offset - piece.start, end - piece.start) ??
        readBlob(blob.slice(offset, end)),
    );
  }

  return { size: blob.size, read };
}

/** Every read of a Blob costs milliseconds, so a small one is read once. */
export function quickSource(blob: Blob): ByteSource {
  if (blob.size > LARGEST_WHOLE_FILE) return blobSource(blob);
  let whole: ByteSource | undefined;
  return {
    size: blob.size,
    isInMemory: true,
    read(offset, into) {
      whole ??= memorySource(readBlob(blob));
      whole.read(offset, into);
    },
  };
}
