// A large file that stays on its server. The requests are synchronous, which a worker may do.
import type { ByteSource } from "../core/files.ts";

// Ranges get at least this long, since short timings say little.
const leastPatience = 3000;

function send(method: "GET" | "HEAD", url: string, range: string): XMLHttpRequest {
  const request = new XMLHttpRequest();
  request.open(method, url, false);
  request.responseType = "arraybuffer";
  request.setRequestHeader("Range", range);
  request.send();
  return request;
}

export class RangeSource implements ByteSource {
  /** The requests so far took longer than a download of the whole file would have. */
  tooSlow = false;
  #patience: number;
  #head: Uint8Array;

  /** Reads fail as too slow after `downloadTime` milliseconds in all, until settle(). */
  constructor(
    readonly url: string,
    readonly size: number,
    head = new Uint8Array(),
    downloadTime = Number.POSITIVE_INFINITY,
  ) {
    this.#head = head;
    this.#patience = Math.max(leastPatience, downloadTime);
  }

  /** The model is open, so from now on only what someone looks at is read. */
  settle(): void {
    this.#patience = Number.POSITIVE_INFINITY;
  }

  read(offset: number, into: Uint8Array): void {
    const end = offset + into.length;
    if (end <= this.#head.length) {
      into.set(this.#head.subarray(offset, end));
      return;
    }
    this.tooSlow = this.#patience < 0;
    if (this.tooSlow) throw new Error("the server's ranges are slow");

    const start = performance.now();
    const { status, response } = send("GET", this.url, `bytes=${offset}-${end - 1}`);
    this.#patience -= performance.now() - start;
    const bytes = new Uint8Array(response ?? 0);
    if (status === 206 && bytes.length === into.length) {
      into.set(bytes);
    } else if (status === 200 && bytes.length === this.size) {
      // The server has no ranges, and sent everything.
      this.#head = bytes;
      into.set(bytes.subarray(offset, end));
    } else {
      throw new Error(`the server answered ${status} with ${bytes.length} bytes`);
    }
  }
}

/** A companion on the model's server. Nothing of it is fetched until it is read. */
export function neighbourSource(url: string): ByteSource | undefined {
  try {
    const head = send("HEAD", url, "bytes=0-");
    // Many sites answer every unknown address with a page.
    const isPage = head.getResponseHeader("Content-Type")?.startsWith("text/html");
    if (isPage || (head.status !== 200 && head.status !== 206)) return undefined;
    const size = Number(head.getResponseHeader("Content-Length"));
    if (size > 0) return new RangeSource(url, size);
    const bytes = new Uint8Array(send("GET", url, "bytes=0-").response);
    return new RangeSource(url, bytes.length, bytes);
  } catch {
    return undefined;
  }
}
