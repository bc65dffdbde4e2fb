// One version of a file on a server. Every reply is checked against the first.
import { type ByteSource, joined, memorySource, sizeOf } from "../../core/files.ts";
import { blobSource } from "../blobs.ts";
import {
  bytesFrom,
  changedError,
  checkSameFile,
  pauseAfter,
  type Reply,
  rangeHeader,
  rangeOf,
  refusal,
  request,
} from "./http.ts";
import type { Traffic } from "./traffic.ts";

const LARGEST_IN_MEMORY = 32 * 2 ** 20;

/** A browser may keep a large Blob on its disk. */
export function downloadedSource(pieces: Uint8Array<ArrayBuffer>[]): ByteSource {
  const isSmall = sizeOf(pieces) <= LARGEST_IN_MEMORY;
  return isSmall ? memorySource(joined(pieces)) : blobSource(new Blob(pieces));
}

function sendAndWait(url: string, range: string): Reply & { bytes: Uint8Array } {
  const exchange = new XMLHttpRequest();
  try {
    exchange.open("GET", url, false);
    exchange.responseType = "arraybuffer";
    exchange.setRequestHeader("Range", range);
    exchange.send();
  } catch {
    throw new Error(`${new URL(url).origin} could not be reached`);
  }
  // Asking for a header that another origin hides would fill the console with complaints.
  const lines = exchange.getAllResponseHeaders().matchAll(/^([\w-]+): (.*)/gm);
  const headers = new Map([...lines].map(([, name, value]) => [name, value]));
  return {
    status: exchange.status,
    headers: { get: (name) => headers.get(name.toLowerCase()) ?? null },
    bytes: new Uint8Array(exchange.response ?? 0),
  };
}

/** The core is waiting for the bytes, and without shared memory a worker has no way to sleep. */
function spin(milliseconds: number): void {
  const end = performance.now() + milliseconds;
  while (performance.now() < end);
}

export class RemoteFile {
  constructor(
    readonly url: string,
    readonly size: number,
    readonly firstReply: Reply,
    readonly traffic: Traffic,
  ) {}

  async download(): Promise<ByteSource> {
    const response = await request(this.url);
    checkSameFile(this.firstReply, response);
    this.traffic.expect(this.size);
    const pieces = await this.traffic.receive(response);
    if (sizeOf(pieces) !== this.size) throw changedError();
    return downloadedSource(pieces);
  }

  /** Exactly these bytes. A server may send fewer than it is asked for, and is then asked again. */
  async fetchRange(start: number, end: number): Promise<Uint8Array<ArrayBuffer>> {
    const bytes = new Uint8Array(end - start);
    for (let offset = start; offset < end; ) {
      const response = await request(this.url, rangeOf(offset, end));
      const body = joined(await this.traffic.receive(response));
      const part = this.#checked(offset, response, body).subarray(0, end - offset);
      bytes.set(part, offset - start);
      offset += part.length;
    }
    return bytes;
  }

  /**
   * Waits for the reply, which a worker may do. Gives at least one byte from `start` on, and all of
   * the file if the server has no ranges.
   */
  fetchRangeNow(start: number, end: number): { start: number; bytes: Uint8Array } {
    for (let retries = 0; ; retries++) {
      const reply = sendAndWait(this.url, rangeHeader(start, end));
      const pause = pauseAfter(reply, retries);
      if (pause !== undefined) {
        spin(pause);
        continue;
      }
      if (reply.status === 416) throw changedError();
      if (reply.status !== 200 && reply.status !== 206) throw refusal(this.url, reply.status);
      const bytes = this.#checked(start, reply, reply.bytes);
      this.traffic.add(reply.bytes.length);
      return reply.status === 200 ? { start: 0, bytes: reply.bytes } : { start, bytes };
    }
  }

  #checked(start: number, reply: Reply, body: Uint8Array): Uint8Array {
    checkSameFile(this.firstReply, reply);
    if (reply.status === 200 && body.length !== this.size) throw changedError();
    return bytesFrom(start, reply, body);
  }
}
