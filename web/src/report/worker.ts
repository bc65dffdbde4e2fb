// The worker that makes reports and the one that runs in them, so that the usual one stays small.
import { compilePart } from "../core/downloads.ts";
import { memorySource, readBytes } from "../core/files.ts";
import { type RelayReader, supplyOwnFiles } from "../core/own-files.ts";
import { methodParts } from "../core/part-names.ts";
import type { PartLoader } from "../core/parts.ts";
import type { Session } from "../core/session.ts";
import type { InputSizes, OperatorTable } from "../core/types.ts";
import type { FileSource, OpenedModels, OpenRequest, Progress } from "../worker/protocol.ts";
import { exposeHost, Host } from "../worker/worker.ts";
import { IN_REPORT, roleInReport } from "./contents.ts";
import type { NamedBlob } from "./html.ts";
import { type PackedModels, packModels } from "./pack.ts";
import { decodePacked, type Manifest, openPacked } from "./packed.ts";

class ReportHost extends Host {
  readonly #manifests = new WeakMap<Session, Manifest>();
  #page: RelayReader | undefined;

  override start(compiled: WebAssembly.Module, loadPart: PartLoader, relay?: RelayReader) {
    if (!Reflect.has(self, IN_REPORT)) return super.start(compiled, loadPart, relay);
    this.#page = relay;
    const read = async (name: string) => (await this.#fromPage(name)).buffer;
    supplyOwnFiles({ workerUrl: location.href, read });
    return super.start(compiled, compilePart);
  }

  async #fromPage(name: string): Promise<Uint8Array<ArrayBuffer>> {
    const piece = await this.#page?.(name, 0, Number.MAX_SAFE_INTEGER);
    if (!piece) throw new Error(`This report is damaged: it lacks ${name}.`);
    return piece.bytes;
  }

  override async open(request: OpenRequest): Promise<OpenedModels> {
    const opened = await super.open(request);
    const [left, right] = [this.session, this.comparedSession];
    const saved = left && this.#manifests.get(left)?.comparison;
    // A report holds one pair, so a packed model on the right is the one that was compared.
    if (saved && right && this.#manifests.has(right)) {
      await this.withParts(() => left.document.restoreComparison(saved.summary, saved.rows));
    }
    return opened;
  }

  /** Packs what is open. `inputs` are the sizes that the user gave the first model. */
  async pack(hasWeights: boolean, inputs: InputSizes): Promise<PackedModels> {
    await Promise.all(methodParts.map((part) => this.prepare(part)));
    await this.withParts(() => this.session?.setInputs(inputs));
    const sides = [this.session, this.comparedSession].flatMap((session, index) =>
      session ? { session, options: { ...session.origin.options, ...(!index && { inputs }) } } : [],
    );
    return this.withParts(() => packModels(sides, hasWeights));
  }

  async download(source: FileSource): Promise<NamedBlob> {
    const { name, bytes } = await this.wholeFile(source);
    return { name, blob: new Blob([readBytes(bytes)]) };
  }

  protected override async wholeFile(source: FileSource, onProgress?: (now: Progress) => void) {
    const role = roleInReport(source);
    if (!role || "url" in source) return super.wholeFile(source, onProgress);
    return { name: source.path, bytes: memorySource(await this.#fromPage(role)) };
  }

  protected override async openSession(sources: FileSource[], added: OperatorTable[]) {
    const role = roleInReport(sources[0]);
    if (!role) return super.openSession(sources, added);
    const packed = decodePacked(await this.#fromPage(role));
    const { name, format, options, hasWeights } = packed.manifest;
    await this.prepare(format);
    const operators = [...(options.operators ?? []), ...added];
    const session = await this.withParts(() =>
      openPacked(this.core, packed, { ...options, operators }),
    );
    if (!hasWeights) await this.withParts(() => session.document.leaveOutWeights());
    this.#manifests.set(session, packed.manifest);
    return { session, choices: { entries: [], open: name, wasChosen: true } };
  }
}

export type { ReportHost };

exposeHost(new ReportHost());
