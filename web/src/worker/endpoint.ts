import type { Endpoint } from "comlink";
import { type WorkerScript, workerScript } from "../core/own-files.ts";
import { WAITING_WORKER } from "./head-start.ts";

const startWorker = ({ url, type }: WorkerScript) => new Worker(url, { type, name: "netloupe" });

function takeWorker(): Worker {
  const waiting: Worker | undefined = Reflect.get(globalThis, WAITING_WORKER);
  Reflect.deleteProperty(globalThis, WAITING_WORKER);
  return waiting ?? startWorker(workerScript());
}

/**
 * A worker whose listeners go when it ends. Comlink holds on to its endpoint, and a listener to
 * every call that got no answer, which would keep the whole viewer from being collected.
 */
export class WorkerEndpoint implements Endpoint {
  readonly #worker: Worker;
  readonly #listening = new AbortController();

  constructor(script?: WorkerScript) {
    this.#worker = script ? startWorker(script) : takeWorker();
  }

  postMessage(message: unknown, transfer: Transferable[] = []): void {
    this.#worker.postMessage(message, transfer);
  }

  addEventListener(type: string, listener: EventListenerOrEventListenerObject): void {
    this.#worker.addEventListener(type, listener, { signal: this.#listening.signal });
  }

  removeEventListener(type: string, listener: EventListenerOrEventListenerObject): void {
    this.#worker.removeEventListener(type, listener);
  }

  terminate(): void {
    this.#worker.terminate();
    // The default reason is an error, whose stack would hold its callers.
    this.#listening.abort("ended");
  }
}
