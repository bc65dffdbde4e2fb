// The page's end of the core, which runs in a worker of its own.
import type { Remote } from "comlink";
import type { Session } from "../core/session.ts";
import type { JobRequest, ModelInfo } from "../core/types.ts";
import type { OpenRequest, Progress } from "./protocol.ts";

export interface JobOptions {
  signal?: AbortSignal;
  onProgress?(fraction: number): void;
}

export declare class CoreClient {
  /** Starts the worker and its core ahead of the first open(). */
  start(): Promise<void>;
  /**
   * Replaces the open model. A later open() or close() rejects this one with an AbortError.
   * Other errors have a message for the user, and the next open() works whatever happened.
   */
  open(request: OpenRequest, onProgress?: (progress: Progress) => void): Promise<ModelInfo>;
  /** The open model. Calls that are pending when it is closed never settle. */
  readonly session: Remote<Session> & { stage: Remote<Session["stage"]> };
  /** Runs a job in turns, and gathers its bytes. */
  run(request: JobRequest, options?: JobOptions): Promise<Blob>;
  /** Called if the core stops while a model is open. */
  onCrash: ((error: Error) => void) | undefined;
  /** Ends the worker, which frees its memory. open() starts another. */
  close(): void;
}
