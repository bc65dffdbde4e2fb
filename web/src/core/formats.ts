// The formats that netloupe reads, from the one list.
import list from "../../../src/formats/formats.json" with { type: "json" };

export const formats: string[] = list.map((format) => format.name);
export const formatTitles: string[] = list.map((format) => format.title);

/** Content decides what a file is. Its name only says which reader to fetch early. */
export function likelyFormat(path: string): string | undefined {
  const name = path.toLowerCase();
  return list.find(({ extensions }) => extensions.some((each) => name.endsWith(each)))?.name;
}

/** Says which of several files to try first. */
export function hasModelExtension(path: string): boolean {
  return likelyFormat(path) !== undefined;
}
