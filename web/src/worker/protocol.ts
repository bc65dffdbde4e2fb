// What the page and the worker say to each other when a model is opened.
import type { ModelInfo, ProfileInfo } from "../core/types.ts";

/**
 * A file by absolute URL, or by content. `path` is its name, with folders if a folder was given.
 * Of the first file, `entry` or the URL's fragment says which of several models to open.
 */
export type FileSource = { url: string } | { path: string; blob: Blob; entry?: string };

export interface OpenRequest {
  /** The model and its companions, in any order. Archives are unpacked. */
  files: FileSource[];
  /** The user's own operator tables. */
  operators?: FileSource[];
  /** A second model, with its companions. */
  compare?: FileSource[];
  /** What a runtime measured, layer by layer. */
  profile?: FileSource;
  /** A list of the operators that a runtime supports. */
  target?: FileSource;
}

/** The models in a folder or an archive, by their paths. */
export interface Choices {
  entries: string[];
  open: string;
  /** The request named it. Otherwise it is merely the first. */
  wasChosen: boolean;
}

export interface OpenedModels {
  choices: Choices;
  model: ModelInfo;
  compared: ModelInfo | null;
  profile: ProfileInfo | null;
}

export interface Progress {
  phase: "download" | "read";
  /** In bytes. The total is null where it is not known. */
  loaded: number;
  total: number | null;
}

/** What the worker says without being asked. */
export interface Notice {
  progress?: Progress;
  /** The message of a crash of the core. */
  crash?: string;
}
