import assert from "node:assert/strict";
import { test } from "node:test";
import { blobSource } from "../../web/src/worker/blobs.ts";
import { Trail } from "../../web/src/worker/read-ahead.ts";

/** Node has no way to read a real Blob and wait for it. */
class BlobInMemory {
  bytes: Buffer;
  size: number;

  constructor(parts: (Buffer | BlobInMemory)[]) {
    this.bytes = Buffer.concat(parts.map((part) => ("bytes" in part ? part.bytes : part)));
    this.size = this.bytes.length;
  }

  slice(start: number, end: number) {
    return new BlobInMemory([this.bytes.subarray(start, end)]);
  }
}

let reads = 0;
Object.assign(globalThis, {
  Blob: BlobInMemory,
  FileReaderSync: class {
    readAsArrayBuffer(blob: BlobInMemory) {
      reads++;
      return new Uint8Array(blob.bytes).buffer;
    }
  },
});

const file = Buffer.from(Uint32Array.from({ length: 8e6 }, (_, index) => index).buffer);

/** Reads a header at each place, and gives the number of reads of the file that this took. */
function readsFor(places: number[]): number {
  const source = blobSource(new BlobInMemory([file]) as unknown as Blob);
  reads = 0;
  for (const place of places) {
    const header = Buffer.alloc(Math.min(16_000, file.length - place));
    source.read(place, header);
    assert.ok(header.equals(file.subarray(place, place + header.length)), `at ${place}`);
  }
  return reads;
}

test("headers at a steady distance are read together, up to the file's end", () => {
  const places = Array.from({ length: 100 }, (_, index) => 323_200 * index + 100 * (index % 3));
  assert.ok(readsFor(places) < 10);
});

test("a wrong guess gives no wrong bytes", () => {
  const steps = [1, 2, 3, 4, 4.02, 5.5, 6, 7, 8, 3, 40, 30, 20, 10, 0, 99.99];
  assert.ok(readsFor(steps.map((step) => Math.round(320_000 * step))) <= steps.length);
});

test("a long run of reads is fetched in ever larger pieces", () => {
  const places = Array.from({ length: 2000 }, (_, index) => 16_000 * index);
  const untilRun = readsFor(places.slice(0, 270));
  assert.ok(readsFor(places) - untilRun <= 3);
});

test("a stray read does not spoil the guesses after it", () => {
  const trail = new Trail();
  const steps = Array.from({ length: 80 }, (_, index) => index + 10);
  for (const step of [...steps, 0, 90, 91, 92, 93, 94]) trail.add(step * 1e6, step * 1e6 + 100);
  const guessed = trail.predict(70).map(({ start, end }) => Math.round((start + end) / 2e6));
  assert.deepEqual(
    guessed,
    Array.from({ length: 71 }, (_, index) => 94 + index),
  );
});
