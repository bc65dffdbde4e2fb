/** Turns the address of a file's page on GitHub or Hugging Face into that of the file. */
export function rawUrl(address: string): string {
  const url = new URL(address);
  const host = url.hostname.replace(/^www\./, "");
  const github = url.pathname.match(/^\/([^/]+\/[^/]+)\/(?:blob|raw)\/(.+)$/);
  if (host === "github.com" && github) {
    return `https://raw.githubusercontent.com/${github[1]}/${github[2]}`;
  }
  if (host === "huggingface.co" || host === "hf.co") {
    const repository = /^((?:\/(?:datasets|spaces))?(?:\/[^/]+){1,2}?)\/(?:blob|raw)\//;
    url.pathname = url.pathname.replace(repository, "$1/resolve/");
  }
  return url.href;
}

/** The last step of the address, as a person would write it. */
export function nameOf(address: string): string {
  const { protocol, pathname } = new URL(address);
  if (protocol === "data:" || protocol === "blob:") return "model";
  const name = pathname.slice(pathname.lastIndexOf("/") + 1) || "model";
  // Decodes what it can, where decodeURIComponent would throw at a stray percent sign.
  return (
    new URLSearchParams(`name=${name.replace(/[+&]/g, encodeURIComponent)}`).get("name") ?? name
  );
}

/** The address of a file beside or below another. The path can't change origin, query or folder. */
export function neighbourUrl(address: string, path: string): string {
  return new URL(`./${path.split("/").map(encodeURIComponent).join("/")}`, address).href;
}
