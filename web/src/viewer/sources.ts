// The files that are open, by the role that each plays.
import { baseName } from "../core/files.ts";
import { nameOf } from "../worker/links.ts";
import type { FileSource, OpenRequest } from "../worker/protocol.ts";
import type { ModelSource } from "./api.ts";
import { ATTRIBUTES, type AttributeTexts, listOf, words } from "./attributes.ts";

/** Each is also an attribute, which holds those of the role's files that are URLs. */
export const FILE_ATTRIBUTES = [
  "src",
  "companions",
  "metadata",
  "compare",
  "profile",
  "target",
] as const;
export type FileAttribute = (typeof FILE_ATTRIBUTES)[number];

/** `operators` are tables for this model alone, over those of `metadata`. */
export type Role = FileAttribute | "operators";

/** `written` is a URL as the page wrote it, which may be relative. */
export type Source = FileSource & { written?: string };
export type FilesByRole = Partial<Record<Role, Source[]>>;

export function toSource(source: ModelSource): Source {
  if (typeof source === "string" || source instanceof URL) {
    const isValid = URL.canParse(source, document.baseURI);
    return { url: isValid ? new URL(source, document.baseURI).href : String(source) };
  }
  // Not instanceof, which fails for a file from another frame.
  if ("lastModified" in source) {
    return { path: source.webkitRelativePath || source.name, blob: source };
  }
  const { name, bytes } = "name" in source ? source : { name: "model", bytes: source };
  return { path: name, blob: new Blob([bytes]) };
}

export function sourceName(source: Source): string {
  if ("blob" in source) return baseName(source.path);
  return URL.canParse(source.url) ? nameOf(source.url) : source.url;
}

/** The same file, asking for this one of its models. */
export function withEntry(source: Source, entry: string): Source {
  if ("blob" in source) return { ...source, entry };
  const fragment = `#${entry.split("/").map(encodeURIComponent).join("/")}`;
  const pointed = (url: string) => url.replace(/#.*|$/, fragment);
  return { url: pointed(source.url), written: pointed(source.written ?? source.url) };
}

/** The files that an attribute names. */
export function sourcesIn(name: FileAttribute, text: string): Source[] {
  const urls = ATTRIBUTES[name].isList ? words(text) : [text].filter(Boolean);
  return urls.map((written) => ({ ...toSource(written), written }));
}

export function describeSources(sources: FilesByRole): AttributeTexts {
  const entries = FILE_ATTRIBUTES.map((name) => {
    const urls = (sources[name] ?? []).flatMap((file) =>
      "url" in file ? [file.written ?? file.url] : [],
    );
    return [name, ATTRIBUTES[name].isList ? listOf(urls) : (urls[0] ?? "")];
  });
  return Object.fromEntries(entries);
}

/** Files join those that a role has if it takes several, and else replace them. */
export function withAdded(sources: FilesByRole, added: FilesByRole): FilesByRole {
  const result = { ...sources };
  for (const [role, files] of Object.entries(added) as [Role, Source[]][]) {
    const takesSeveral = role === "operators" || ATTRIBUTES[role].isList;
    const paths = files.map((file) => ("url" in file ? file.url : file.path));
    const others = (sources[role] ?? []).filter(
      (file) => !paths.includes("url" in file ? file.url : file.path),
    );
    result[role] = takesSeveral ? [...others, ...files] : files;
  }
  return result;
}

export function toOpenRequest(sources: FilesByRole): OpenRequest {
  for (const source of Object.values(sources).flat()) {
    if ("url" in source && !URL.canParse(source.url)) {
      throw new Error(`“${source.url}” is not a URL.`);
    }
  }
  const { src = [], companions = [], metadata = [], operators = [], compare } = sources;
  return {
    files: [...src, ...companions],
    operators: [...metadata, ...operators],
    profile: sources.profile?.[0],
    target: sources.target?.[0],
    compare,
  };
}
