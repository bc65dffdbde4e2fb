// The types of the element's public interface. docs/embedding.md describes it.
import type { ModelInfo } from "../core/types.ts";
import type { Progress } from "../worker/protocol.ts";

/** Bytes with the name of their file, by which a model finds its companions. */
export interface NamedBytes {
  name: string;
  bytes: Blob | BufferSource;
}

/** A string is a URL, relative to the page. */
export type ModelSource = File | Blob | BufferSource | NamedBytes | URL | string;

export interface OpenOptions {
  /** Operator tables for this model, over those of the `metadata` attribute. */
  metadata?: ModelSource[];
  /** A second model, with its companions after it, in place of the `compare` attribute. */
  compare?: ModelSource | ModelSource[];
  /** What a runtime measured in this model, in place of the `profile` attribute. */
  profile?: ModelSource;
  /** A list of the operators that a runtime supports, in place of the `target` attribute. */
  target?: ModelSource;
}

/** Nodes, and all that lie between values. Each is a name, or "#" and an index. */
export interface PartNames {
  nodes?: string[];
  from?: string[];
  to?: string[];
}

/** Each is a name, or "#" and an index. Without `graph` it is in the first graph. */
export interface Place {
  graph?: string | null;
  node?: string | null;
  value?: string | null;
}

export interface Selected {
  kind: "node" | "value";
  /** Indexes, as in the exported JSON. */
  graph: number;
  id: number;
  name: string;
  /** A node's operator, or a value's element type. */
  type: string;
}

export type ExportFormat = "svg" | "png" | "json" | "csv";

export interface ViewerEventDetails {
  load: { model: ModelInfo };
  close: null;
  error: { message: string };
  progress: Progress;
  select: { selection: Selected | null };
}

export type ViewerEventMap = Omit<HTMLElementEventMap, keyof ViewerEventDetails> & {
  [Type in keyof ViewerEventDetails]: CustomEvent<ViewerEventDetails[Type]>;
};
