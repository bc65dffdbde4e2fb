// How work that began early is handed on.

/** The global under which the page leaves a worker for the viewer to take. */
export const WAITING_WORKER = Symbol.for("netloupe.worker");

/** A message that has the worker ask for a model at once, while the core is still on its way. */
export interface Expectation {
  expected?: string;
}
