// The folder of a model on a server. A companion is absent the first time that it is asked for:
// catchUp() then fetches all of those side by side, and the model is read again.
import type { ByteSource, Folder } from "../../core/files.ts";
import { neighbourUrl } from "../links.ts";
import type { Downloader } from "./download.ts";
import { HttpError } from "./http.ts";

/** Browsers fail requests once some thousands are waiting. */
const MOST_AT_ONCE = 64;

export function isNotFound(error: unknown): boolean {
  return error instanceof HttpError && (error.status === 404 || error.status === 410);
}

/**
 * A few names that differ only in their ending or letter case are a reader's guesses at one file.
 * If the first is absent, the next reading asks for the second again.
 */
function withoutAlternatives(paths: string[]): string[] {
  if (paths.length > 4) return paths;
  const stem = (path: string) => path.toLowerCase().replace(/\.[^./]*$/, "");
  return paths.filter((path) => paths.find((other) => stem(other) === stem(path)) === path);
}

export class ServerFolder implements Folder {
  readonly #answers = new Map<string, ByteSource | Error | undefined>();
  readonly #due = new Set<string>();

  constructor(
    readonly modelUrl: string,
    readonly downloader: Downloader,
  ) {}

  get isBehind(): boolean {
    return this.#due.size > 0;
  }

  open(path: string): ByteSource | undefined {
    if (!this.#answers.has(path)) this.#due.add(path);
    const answer = this.#answers.get(path);
    if (answer instanceof Error) throw answer;
    return answer;
  }

  async catchUp(): Promise<void> {
    const paths = withoutAlternatives([...this.#due]).values();
    const fetchInTurn = async () => {
      for (const path of paths) this.#answers.set(path, await this.#fetch(path));
    };
    await Promise.all(Array.from({ length: MOST_AT_ONCE }, fetchInTurn));
    this.#due.clear();
  }

  /** The model's query may be a token that the companion needs too, or a signature that it fails. */
  async #fetch(path: string): Promise<ByteSource | Error | undefined> {
    const withQuery = neighbourUrl(this.modelUrl, path);
    const failures: Error[] = [];
    for (const url of new Set([withQuery, withQuery.replace(/\?.*/, "")])) {
      try {
        return await this.downloader.fetch(url, "companion");
      } catch (error) {
        failures.push(error as Error);
      }
    }
    return failures.some(isNotFound) ? undefined : failures[0];
  }
}
