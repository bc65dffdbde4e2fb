/** Runs tasks one after the other. */
export class TaskQueue {
  #last: Promise<unknown> = Promise.resolve();
  readonly #waiting = new Set<() => void>();
  #isAbandoned = false;

  add(task: () => Promise<void>): Promise<void> {
    const result = this.#last.then(() => (this.#isAbandoned ? undefined : task()));
    this.#last = result.catch(() => {});
    return new Promise((resolve, reject) => {
      this.#waiting.add(resolve);
      result.then(resolve, reject).finally(() => this.#waiting.delete(resolve));
    });
  }

  /** Resolves all that waits. A task may never end by itself: a closed model doesn't answer. */
  abandon(): void {
    this.#isAbandoned = true;
    for (const resolve of this.#waiting) resolve();
  }
}
