// The formats that netloupe reads, from the one list.
import list from "../../../src/formats/formats.json" with { type: "json" };

export const formats: string[] = list.map((format) => format.name);
export const formatTitles: string[] = list.map((format) => format.title);

const extensions = list.flatMap((format) => format.extensions);

/** Content decides what a file is. Its name only says which of several to try first. */
export function hasModelExtension(path: string): boolean {
  return extensions.some((extension) => path.toLowerCase().endsWith(extension));
}
