// Work that something newer has overtaken is always ended in one way: its AbortSignal aborts, and
// its promise rejects with an AbortError, which nobody reports.

export function abortError(message: string): Error {
  return new DOMException(message, "AbortError");
}

export function isAbort(error: unknown): boolean {
  return error instanceof DOMException && error.name === "AbortError";
}

/** Like the work, but rejects as soon as the signal aborts. */
export function abortable<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** A Comlink proxy whose every call is abortable, since a worker that has ended never answers. */
export function abortableRemote<Remote extends object>(
  remote: Remote,
  signal: AbortSignal,
): Remote {
  return new Proxy(remote, {
    get: (target, name) =>
      name === "then" ? undefined : abortableRemote(Reflect.get(target, name) as object, signal),
    apply: (target, _this, parameters) =>
      abortable(Reflect.apply(target as () => Promise<unknown>, undefined, parameters), signal),
  });
}
