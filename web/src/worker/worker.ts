// The worker: one instance of the core, and at most one open model.
import { expose } from "comlink";
import { type AssetLoader, formatOf, provideAssets } from "../core/assets.ts";
import { chooseModel, type GivenFile } from "../core/choose.ts";
import { baseName } from "../core/files.ts";
import { type Core, instantiate } from "../core/module.ts";
import { Session } from "../core/session.ts";
import type { ModelInfo, OperatorTable } from "../core/types.ts";
import { quickSource } from "./blobs.ts";
import { fetchFile, fetchText } from "./download.ts";
import { nameOf } from "./links.ts";
import type { FileSource, Notice, OpenRequest, Progress } from "./protocol.ts";
import { RangeSource } from "./ranges.ts";
import { rehearse } from "./rehearsal.ts";

function notify(notice: Notice): void {
  self.postMessage(notice);
}

function report(progress: Progress): void {
  notify({ progress });
}

async function readTable(source: FileSource): Promise<OperatorTable> {
  return "url" in source
    ? { name: nameOf(source.url), json: await fetchText(source.url) }
    : { name: baseName(source.path), json: await source.blob.text() };
}

async function gather(sources: FileSource[], tryRanges: boolean): Promise<GivenFile[]> {
  const files: GivenFile[] = [];
  for (const source of sources) {
    try {
      files.push(
        "url" in source
          ? await fetchFile(source.url, tryRanges, report)
          : { path: source.path, bytes: quickSource(source.blob) },
      );
    } catch (error) {
      // The model itself warns of a companion that it misses.
      if (source === sources[0]) throw error;
    }
  }
  return files;
}

class Host {
  session: Session | undefined;
  // The client calls start() first, and waits for it.
  #core!: Core;
  #loadAssets!: AssetLoader;

  async start(compiled: WebAssembly.Module, loadAssets: AssetLoader): Promise<void> {
    this.#loadAssets = loadAssets;
    this.#core = await instantiate(compiled);
    this.#core.onCrash = (error) => notify({ crash: error.message });
  }

  prepare(format: string): Promise<void> {
    return provideAssets(this.#core, format, this.#loadAssets);
  }

  rehearse(): void {
    rehearse(this.#core);
  }

  async open(request: OpenRequest, tryRanges = true): Promise<ModelInfo> {
    this.session?.close();
    this.session = undefined;
    const operators = await Promise.all((request.operators ?? []).map(readTable));
    const files = await gather(request.files, tryRanges);
    const remote = files.map((file) => file.bytes).filter((bytes) => bytes instanceof RangeSource);
    const rangesWereSlow = () => remote.some((bytes) => bytes.tooSlow);

    report({ phase: "read", loaded: 0, total: null });
    try {
      const model = chooseModel(this.#core, files);
      await this.prepare(formatOf(this.#core, model.bytes));
      const session = new Session(this.#core, model, { operators, inputs: request.inputs });
      this.session = session;
      for (const bytes of remote) bytes.settle();
      if (!rangesWereSlow()) return session.model();
    } catch (error) {
      if (!rangesWereSlow()) throw error;
    }
    return this.open(request, false);
  }
}

export type { Host };

expose(new Host());
