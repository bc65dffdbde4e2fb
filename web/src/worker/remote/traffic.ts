// Counts the bytes of all downloads for one model, and reports them as one progress.
import { sizeOf } from "../../core/files.ts";
import type { Progress } from "../protocol.ts";

const REPORT_EVERY = 50;

export class Traffic {
  readonly #report: (progress: Progress) => void;
  #loaded = 0;
  #expected = 0;
  #reportedAt = Number.NEGATIVE_INFINITY;

  constructor(report: (progress: Progress) => void) {
    this.#report = report;
  }

  /** This many more bytes are known to come. Once more than those have, the total is unknown. */
  expect(bytes: number): void {
    this.#expected = Math.max(this.#expected, this.#loaded) + bytes;
  }

  add(bytes: number): void {
    this.#loaded += bytes;
    if (performance.now() - this.#reportedAt < REPORT_EVERY) return;
    this.#reportedAt = performance.now();
    const total = this.#expected >= this.#loaded ? this.#expected : null;
    this.#report({ phase: "download", loaded: this.#loaded, total });
  }

  /** The body of a response, in pieces. */
  async receive(response: Response): Promise<Uint8Array<ArrayBuffer>[]> {
    const pieces: Uint8Array<ArrayBuffer>[] = [];
    const reader = response.body?.getReader();
    while (reader) {
      const { value } = await reader.read().catch(() => {
        throw new Error(`the download was cut short after ${sizeOf(pieces)} bytes`);
      });
      if (!value) break;
      pieces.push(value);
      this.add(value.length);
    }
    return pieces;
  }
}
