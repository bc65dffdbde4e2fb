// Writes a report: one page that holds the viewer and the models. Nothing of a model is written as
// markup or script, but for its name, which is escaped.
import { formats } from "../core/formats.ts";
import { methodParts } from "../core/part-names.ts";
import { escaped } from "../picture/xml.ts";
import { spellOutBidi } from "../viewer/bidi.ts";
import { byteSize } from "../viewer/format.ts";
import { NOTICES, PAGE_SCRIPT, SETTINGS, type Settings, WORKER_SCRIPT } from "./contents.ts";
import type { PackedModels } from "./pack.ts";

export interface NamedBlob {
  name: string;
  blob: Blob;
}

export interface Report extends PackedModels, Omit<Settings, "names"> {
  profile?: NamedBlob;
  target?: NamedBlob;
}

/** Base 64 takes three bytes at a time, so pieces of these sizes can be joined. */
const BYTES_PER_CALL = 3 * 2 ** 12;
const BYTES_PER_ELEMENT = 3 * 2 ** 20;

const STYLE = `html { color-scheme: light dark; }
body { display: flex; flex-direction: column; height: 100dvh; margin: 0; font: 13px/1.4 system-ui, sans-serif; }
main, netloupe-viewer { flex: 1; display: flex; flex-direction: column; min-height: 0; height: auto; }
main > p { margin: auto; padding: 20px; }
footer { display: flex; gap: 16px; justify-content: space-between; padding: 5px 12px; border-top: 1px solid #8886; }
footer a { color: inherit; }`;

async function base64(blob: Blob): Promise<string> {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  let text = "";
  for (let start = 0; start < bytes.length; start += BYTES_PER_CALL) {
    const piece = bytes.subarray(start, start + BYTES_PER_CALL);
    text += btoa(Reflect.apply(String.fromCharCode, null, piece));
  }
  return text;
}

async function* fileElements(key: string, blob: Blob): AsyncGenerator<string> {
  const packed = await new Response(
    blob.stream().pipeThrough(new CompressionStream("gzip")),
  ).blob();
  for (let start = 0; start < packed.size; start += BYTES_PER_ELEMENT) {
    const text = await base64(packed.slice(start, start + BYTES_PER_ELEMENT));
    yield `<script type="application/gzip" data-file="${key}">${text}</script>\n`;
  }
}

export function weightsNotice({ hasWeights, stayingBytes, models }: PackedModels): string {
  if (hasWeights) return "This report includes the weights.";
  const sentences = [
    stayingBytes === 0
      ? "The weights are left out of this report."
      : `The weights are left out of this report, except for ${byteSize(stayingBytes)} of constants that are needed to open it.`,
    ...(models.length > 1 ? ["They were compared when it was made."] : []),
  ];
  return sentences.join(" ");
}

/** `readOwnFile` gives a file of dist/ by its name. */
export async function* reportPieces(
  report: Report,
  readOwnFile: (name: string) => Promise<Blob>,
): AsyncGenerator<string> {
  const { models, profile, target, attributes, annotations } = report;
  const title = spellOutBidi(models.map(({ name }) => name).join(" and "));
  yield `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(title)} · netloupe</title>
<link rel="icon" href="data:,">
<style>${STYLE}</style>
<main><p>Opening the report. If this message stays, the file is incomplete, or JavaScript is off: save it, and open it in a browser.</p></main>
<footer><span>${weightsNotice(report)}</span><a download="${NOTICES}">Licences</a></footer>
`;
  const settings: Settings = { names: {}, attributes, annotations };
  const files = { src: models[0], compare: models[1], profile, target };
  for (const [role, file] of Object.entries(files)) {
    if (!file) continue;
    settings.names = { ...settings.names, [role]: file.name };
    yield* fileElements(role, file.blob);
  }
  yield* fileElements(SETTINGS, new Blob([JSON.stringify(settings)]));
  const parts = [...formats, ...methodParts].map((part) => `netloupe-${part}.bin`);
  for (const name of [WORKER_SCRIPT, NOTICES, "netloupe.wasm", ...parts]) {
    yield* fileElements(name, await readOwnFile(name));
  }
  const script = await base64(await readOwnFile(PAGE_SCRIPT));
  yield `<script type="module" src="data:text/javascript;base64,${script}"></script>\n</html>\n`;
}
