// From the files that the page names to an open model.
import { type ChosenModel, chooseModel } from "../core/choose.ts";
import { CrashError, ModelError, messageOf } from "../core/errors.ts";
import { baseName, type GivenFile, memorySource } from "../core/files.ts";
import type { Core } from "../core/module.ts";
import type { Session } from "../core/session.ts";
import { quickSource } from "./blobs.ts";
import { entryOf, nameOf, pathOf, rawUrl } from "./links.ts";
import type { FileSource, Progress } from "./protocol.ts";
import { Downloader } from "./remote/download.ts";
import type { Relay } from "./remote/relay.ts";
import { isNotFound, ServerFolder } from "./remote/server-folder.ts";
import { Traffic } from "./remote/traffic.ts";

/** What the worker has for fetching files. */
export interface Connection {
  report(progress: Progress): void;
  relay?: Relay;
}

function named(name: string, error: unknown): Error {
  return new ModelError(`${name}: ${messageOf(error)}`);
}

/** A file that is read from start to end, such as an operator table. */
export async function wholeFile(source: FileSource, { report, relay }: Connection) {
  if ("blob" in source) return { name: baseName(source.path), bytes: quickSource(source.blob) };
  const name = nameOf(source.url);
  try {
    return {
      name,
      bytes: await new Downloader(new Traffic(report), relay).fetchAll(rawUrl(source.url)),
    };
  } catch (error) {
    throw named(name, error);
  }
}

export class Opening {
  readonly #core: Core;
  readonly #downloader: Downloader;
  readonly #folders: ServerFolder[] = [];
  #report: (progress: Progress) => void;

  constructor(core: Core, { report, relay }: Connection) {
    this.#core = core;
    this.#report = report;
    this.#downloader = new Downloader(new Traffic((progress) => this.#report(progress)), relay);
  }

  /** `read` may be called several times, each time with more of the model's files at hand. */
  async open(sources: FileSource[], read: (model: ChosenModel) => Promise<Session>) {
    const gathered = await Promise.all(sources.map((each, index) => this.#gather(each, index > 0)));
    const files = gathered.flat();
    const [first] = sources;
    const entry = first && ("url" in first ? entryOf(first.url) : first.entry);
    this.#report({ phase: "read", loaded: 0, total: null });

    const model = await this.#untilFetched(files, () => chooseModel(this.#core, files, { entry }));
    const session = await this.#untilFetched(
      files,
      () => read(model),
      (partial) => partial.close(),
    );
    for (const source of this.#downloader.inPlace) source.settle();
    this.#report = () => {};
    const choices = { entries: model.entries, open: model.path, wasChosen: entry !== undefined };
    return { session, choices };
  }

  async #gather(source: FileSource, isOptional: boolean): Promise<GivenFile[]> {
    if ("blob" in source) return [{ path: source.path, bytes: quickSource(source.blob) }];
    try {
      return [await this.#fetch(rawUrl(source.url))];
    } catch (error) {
      const path = nameOf(source.url);
      if (!isOptional) throw named(path, error);
      // The model itself warns of a companion that it can't have.
      const bytes = memorySource(new Uint8Array());
      return isNotFound(error) ? [] : [{ path, bytes, obstacle: messageOf(error) }];
    }
  }

  async #fetch(address: string): Promise<GivenFile> {
    const url = /\.mlpackage$/i.test(nameOf(address))
      ? await (await import("./remote/package.ts")).modelInPackage(address)
      : address;
    const bytes = await this.#downloader.fetch(url, "model");
    if (!/^(https?|relay):/.test(url)) return { path: nameOf(url), bytes };
    const folder = new ServerFolder(url, this.#downloader);
    this.#folders.push(folder);
    const isRemote = this.#downloader.inPlace.some((source) => source === bytes);
    return { path: pathOf(url), bytes, folder, isRemote };
  }

  /** Does the work again and again, until it asks for nothing that has yet to be fetched. */
  async #untilFetched<Result>(
    files: GivenFile[],
    work: () => Promise<Result>,
    discard?: (partial: Result) => void,
  ): Promise<Result> {
    const remote = () => [...this.#folders, ...this.#downloader.inPlace];
    const isBehind = () => remote().some((each) => each.isBehind);
    while (true) {
      try {
        const result = await work();
        if (!isBehind()) return result;
        discard?.(result);
      } catch (error) {
        if (!isBehind() || error instanceof CrashError) throw error;
      }
      await Promise.all(remote().map((each) => each.catchUp())).catch((error) => {
        throw named(files[0]?.path ?? "", error);
      });
    }
  }
}
