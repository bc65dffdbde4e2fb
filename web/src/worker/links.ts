// Addresses of models and their companions.

const GITHUB_FILES = "https://raw.githubusercontent.com/";
const GITHUB_LFS_FILES = "https://media.githubusercontent.com/media/";

/** The word that says how to show a file follows "owner/name", or an old repository's bare name. */
function huggingFaceFile(path: string): string {
  const steps = path.split("/");
  const start = steps[1] === "datasets" || steps[1] === "spaces" ? 2 : 1;
  const isView = (index: number) => /^(blob|raw|tree|resolve)$/.test(steps[index] ?? "");
  const view = [start + 2, start + 1].find(isView);
  return (view ? steps.with(view, "resolve") : steps).join("/");
}

/** Turns the address of a file's page on GitHub or Hugging Face into that of the file. */
export function rawUrl(address: string): string {
  const url = new URL(address);
  const host = url.hostname.replace(/^www\./, "");
  const github = url.pathname.match(/^\/([^/]+\/[^/]+)\/(?:blob|raw|tree)\/(.+)$/);
  if (host === "github.com" && github) return `${GITHUB_FILES}${github[1]}/${github[2]}`;
  if (host === "huggingface.co" || host === "hf.co") url.pathname = huggingFaceFile(url.pathname);
  url.hash = "";
  return url.href;
}

/** Where the content is, if this address on GitHub gives only a Git LFS pointer. */
export function lfsUrl(address: string): string | undefined {
  return address.startsWith(GITHUB_FILES)
    ? address.replace(GITHUB_FILES, GITHUB_LFS_FILES)
    : undefined;
}

/** Decodes what it can, where decodeURIComponent would throw at a stray percent sign. */
function decoded(text: string): string {
  return new URLSearchParams(`text=${text.replace(/[+&]/g, encodeURIComponent)}`).get("text") ?? "";
}

/** The last step of the address, as a person would write it. */
export function nameOf(address: string): string {
  const { protocol, pathname } = new URL(address);
  if (protocol === "data:" || protocol === "blob:") return "model";
  return decoded(pathname.match(/([^/]+)\/?$/)?.[1] ?? "model");
}

/** Its name, or for the model inside a Core ML package, its path from the package's name on. */
export function pathOf(address: string): string {
  const inPackage = new URL(address).pathname.match(/[^/]+\.mlpackage\/Data\/[^/]+\/[^/]+$/i);
  return inPackage ? decoded(inPackage[0]) : nameOf(address);
}

/** "bundle.task#hands.tflite" names one of an archive's models. */
export function entryOf(address: string): string | undefined {
  return decoded(new URL(address).hash.slice(1)) || undefined;
}

/** The address of a file beside or below another, with the same query. The path has no "..". */
export function neighbourUrl(address: string, path: string): string {
  const steps = path.split("/").map(encodeURIComponent).join("/");
  return new URL(`./${steps}${new URL(address).search}`, address).href;
}
