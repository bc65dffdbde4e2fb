// Sorts what the reader drops or chooses. Whatever is of no kind here is a model or a companion.
import type { Role, Source, Sources } from "./sources.ts";

interface FileKind {
  role: Role;
  /** `start` is the text at the start of the file, without a byte-order mark. */
  recognize(name: string, start: string): boolean;
}

const START_BYTES = 4096;

/** Words that come early in the logs of benchmark_model, eval_perf and accuracy_analysis. */
const LOG_SIGNS = /STARTING!|Profiling Info|Time\(us\)|Frequency List|simulator_error/;

function isProfile(name: string, start: string): boolean {
  if (/\.(csv|tsv|log)$/i.test(name)) return true;
  if (/^\s*[[{]/.test(start) && /"ph"\s*:/.test(start)) return true;
  return !start.includes("\0") && LOG_SIGNS.test(start);
}

/** Few runtimes lack these, and a list of labels has none of them at the start of a line. */
const COMMON_OPERATORS = /^\W*(conv(_?2d|olution)?|relu|reshape|softmax|concat(enation)?|add)\b/gim;

function isTarget(name: string, start: string): boolean {
  if (!/\.(txt|ops|list|md)$/i.test(name) || start.includes("\0")) return false;
  return (
    /target|operators|(^|[\W_])ops[\W_]/i.test(name) ||
    (start.match(COMMON_OPERATORS) ?? []).length >= 2
  );
}

/** The first that recognises a file decides its role. */
const KINDS: FileKind[] = [
  {
    role: "operators",
    recognize: (name, start) =>
      /\.json$/i.test(name) && /^\s*\[\s*\{\s*"name"\s*:/.test(start) && !/"ph"\s*:/.test(start),
  },
  { role: "profile", recognize: isProfile },
  { role: "target", recognize: isTarget },
];

export async function sortFiles(files: Source[]): Promise<{ models: Source[]; others: Sources }> {
  const roleOf = async (file: Source) => {
    // A folder may hold anything beside its model.
    if (!("blob" in file) || file.path.includes("/")) return undefined;
    const start = await file.blob
      .slice(0, START_BYTES)
      .text()
      .catch(() => "");
    return KINDS.find((kind) => kind.recognize(file.path, start))?.role;
  };
  const roles = await Promise.all(files.map(roleOf));
  const withRole = (role: Role | undefined) => files.filter((_, index) => roles[index] === role);
  const others = roles.flatMap((role) => (role ? [[role, withRole(role)]] : []));
  return { models: withRole(undefined), others: Object.fromEntries(others) };
}
