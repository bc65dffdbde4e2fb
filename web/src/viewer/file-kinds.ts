// Sorts what the user drops or chooses. Whatever is of no kind here is a model or a companion.
import { hasModelExtension } from "../core/formats.ts";
import type { FilesByRole, Role, Source } from "./sources.ts";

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

/** A conversion starts from one of these, so it goes on the left. */
const SOURCE_FORMATS = [/\.(pt|pth|safetensors)$/i, /\.(onnx|pt2)$/i, /\.tflite$/i];

/** The model that a file starts or lies in; "" for what may be a companion. */
function modelOf(file: Source): string {
  if (!("blob" in file)) return "";
  const [top = "", inner] = file.path.split("/");
  if (inner !== undefined) return /\.mlpackage$/i.test(top) ? top : "";
  const isPart = /-\d{5}-of-\d{5}\.|\.(bin|json)$/i.test(top);
  return hasModelExtension(top) && !isPart ? top : "";
}

/** Two models are compared. Each gets all the other files, and takes those that it asks for. */
function splitPair(files: Source[]): [models: Source[], compare?: Source[]] {
  const rank = (name: string) =>
    SOURCE_FORMATS.findIndex((ending) => ending.test(name)) + 1 || Infinity;
  const [one, other, ...more] = new Set(files.map(modelOf).filter(Boolean));
  if (!one || !other || more.length > 0) return [files];
  const of = (name: string) => files.filter((file) => modelOf(file) === name);
  const [left, right] = rank(other) < rank(one) ? [other, one] : [one, other];
  return [
    [...of(left), ...of("")],
    [...of(right), ...of("")],
  ];
}

export async function sortFiles(
  files: Source[],
): Promise<{ models: Source[]; others: FilesByRole }> {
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
  const [models, compare] = splitPair(withRole(undefined));
  return { models, others: { ...Object.fromEntries(others), ...(compare && { compare }) } };
}
