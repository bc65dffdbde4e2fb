import { messageOf } from "../core/errors.ts";
import type { JobOptions } from "../worker/client.ts";

/**
 * The answer to the last question that a view asked of the core. The previous answer stays until
 * the next arrives, so that nothing flickers, and an answer that comes too late is dropped.
 */
export class Latest<Value> {
  value: Value | undefined;
  error = "";
  pending = false;
  /** From 0 to 1, for a job. */
  progress = 0;
  #key: string | undefined;
  #abort: AbortController | undefined;
  readonly #redraw: () => void;

  constructor(redraw: () => void) {
    this.#redraw = redraw;
  }

  /** Does nothing if the key is that of the last call, so it is safe to call while rendering. */
  ask(
    key: unknown,
    question: (options: Required<JobOptions>) => Promise<Value>,
  ): Value | undefined {
    const text = JSON.stringify(key);
    if (text !== this.#key) {
      this.cancel();
      this.#key = text;
      void this.#await(question);
    }
    return this.value;
  }

  /** Forgets a failure, so that the next render asks again. */
  retry(): void {
    this.cancel();
    this.error = "";
    this.#redraw();
  }

  cancel(): void {
    this.#abort?.abort();
    this.#key = undefined;
    this.pending = false;
  }

  async #await(question: (options: Required<JobOptions>) => Promise<Value>) {
    this.#abort = new AbortController();
    const { signal } = this.#abort;
    this.pending = true;
    this.progress = 0;
    this.error = "";
    const onProgress = (fraction: number) => {
      if (signal.aborted) return;
      this.progress = fraction;
      this.#redraw();
    };
    try {
      const value = await question({ signal, onProgress });
      if (signal.aborted) return;
      this.value = value;
    } catch (error) {
      if (signal.aborted) return;
      this.value = undefined;
      this.error = messageOf(error);
    }
    this.pending = false;
    this.#redraw();
  }
}
