// How work that began early is handed on.

/** The global under which the page leaves a worker for the viewer to take. */
export const WAITING_WORKER = Symbol.for("netloupe.worker");

/** Messages that give a worker something to do before it is asked to open a model. */
export interface HeadStart {
  /** The model's address, which it asks for at once. */
  expected?: string;
  code?: { core: WebAssembly.Module; format: string; reader: WebAssembly.Module };
}
