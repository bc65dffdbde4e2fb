// Turns the files that reach a viewer into a request: for a new model, or for the open one with
// more files.
import type { ModelInfo } from "../core/types.ts";
import {
  ATTRIBUTES,
  type AttributeName,
  type AttributeTexts,
  LINK_ATTRIBUTES,
} from "./attributes.ts";
import type { Loader } from "./loader.ts";
import { findMissing, renamed, wantedFiles } from "./missing-files.ts";
import type { Reflection } from "./reflection.ts";
import {
  FILE_ATTRIBUTES,
  type FilesByRole,
  type Role,
  type Source,
  sourcesIn,
  withAdded,
  withEntry,
} from "./sources.ts";
import { currentTarget, pendingOpening, type Store } from "./state.ts";

export interface Opener {
  readonly host: Element;
  readonly store: Store;
  readonly reflection: Reflection;
  readonly loader: Loader;
}

/**
 * What the next model inherits of the attributes that describe this one. `changed` are those that
 * the page has set along with its `src`, if that is how the model comes.
 */
export function inheritedAttributes(
  { host, store, reflection }: Opener,
  changed?: Set<AttributeName>,
): AttributeTexts {
  const { model, opening } = store.state;
  const inherit = (name: AttributeName) => {
    const text = host.getAttribute(name) ?? "";
    const isFirstModel = !model && !opening;
    // These suit any model, and one that is on screen shows that they can be read.
    const suitsAny = name === "metadata" || name === "target";
    if (isFirstModel || changed?.has(name) || (suitsAny && model)) return text;
    const isSetting = suitsAny || ATTRIBUTES[name].keywords;
    if (isSetting) return reflection.pageText(name);
    return changed && !reflection.wasSetByUser(name) ? text : "";
  };
  return Object.fromEntries(LINK_ATTRIBUTES.map((name) => [name, inherit(name)]));
}

/** Opens a new model. `given` takes the place of the files that the attributes name. */
export function openNew(
  { host, store, reflection, loader }: Opener,
  inherited: AttributeTexts,
  given: FilesByRole = {},
): Promise<ModelInfo> {
  const named = FILE_ATTRIBUTES.map((name) => [name, sourcesIn(name, inherited[name] ?? "")]);
  const sources = { ...Object.fromEntries(named), ...given };
  // A model on screen keeps its attributes until this one has opened.
  if (!store.state.model) reflection.write(inherited);
  const changes = Object.entries(inherited).filter(
    ([name, text]) => text !== (host.getAttribute(name) ?? ""),
  );
  return loader.open({ sources, attributes: Object.fromEntries(changes) });
}

/** Opens the model that is there, or on its way, with other files. It keeps its place. */
export function reopen({ store, loader }: Opener, sources: FilesByRole): Promise<ModelInfo> {
  const { model, opening } = store.state;
  const request = (model ? pendingOpening(store.state) : opening)?.request;
  return loader.open({ ...request, sources });
}

/** `others` are files that came along in other roles. */
export function openFiles(
  opener: Opener,
  files: Source[],
  others: FilesByRole = {},
): Promise<ModelInfo> {
  const { state } = opener.store;
  const target = currentTarget(state);
  const isOnScreen = state.model && target === state.model;
  const companions = isOnScreen ? findMissing(wantedFiles(state.model.info), files) : [];
  if (target && companions.length === files.length) {
    return reopen(opener, withAdded(target.sources, { ...others, companions }));
  }
  const given = { src: files.slice(0, 1), companions: files.slice(1), ...others };
  return openNew(opener, inheritedAttributes(opener), given);
}

/** Opens another model of the folder or archive that the one on screen is from. */
export function openEntry(opener: Opener, entry: string): void {
  const sources = opener.store.state.model?.sources;
  const src = sources?.src?.map((file) => withEntry(file, entry));
  openNew(opener, inheritedAttributes(opener), { ...sources, src });
}

/** Makes the second model the first, and the first the second. */
export function swapCompared(opener: Opener): void {
  const {
    src = [],
    companions = [],
    compare = [],
    operators = [],
  } = opener.store.state.model?.sources ?? {};
  const swapped = { src: compare.slice(0, 1), companions: compare.slice(1), operators };
  openNew(opener, inheritedAttributes(opener), { ...swapped, compare: [...src, ...companions] });
}

/** For files whose role the user has named, as by "Add operator table". */
export function addFiles(opener: Opener, role: Role, files: Source[]): void {
  const { state } = opener.store;
  const target = currentTarget(state);
  if (!target || files.length === 0) return;
  const missingPaths = role === "companions" && state.model ? wantedFiles(state.model.info) : [];
  // If one file is missing and one is given, it is meant to be that one, whatever its name.
  const onlyPath = missingPaths.length === 1 && files.length === 1 && missingPaths[0];
  const added = files.map((file) => (onlyPath ? renamed(file, onlyPath) : file));
  reopen(opener, withAdded(target.sources, { [role]: added }));
}
