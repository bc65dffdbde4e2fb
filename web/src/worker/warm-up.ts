// Engines optimise WebAssembly only once it has run for a while, which doubles its speed. A viewer
// that waits for a file, be it chosen or downloaded, spends some of that time opening a made-up model.
import { memorySource } from "../core/files.ts";
import type { Core } from "../core/module.ts";
import { Session } from "../core/session.ts";
import { defaultViewOptions } from "../picture/types.ts";
import { Opening } from "./opening.ts";

const SMALL_ROUND = 60;

/** A length-delimited protobuf field of under 2 MiB, with one byte to a character. */
function field(number: number, content: string): string {
  const { length } = content;
  const size = [(length & 127) | 128, ((length >> 7) & 127) | 128, length >> 14];
  return String.fromCharCode(number * 8 + 2, ...size) + content;
}

/** An ONNX graph with side branches, and long lines that cross. */
function madeUpModel(nodes: number): Blob {
  const types = ["Add", "Shape", "Mul", "Relu", "MatMul", "Reshape", "Transpose", "Gather"];
  const floatsOfFour = field(1, `\x08\x01${field(2, field(1, "\x08\x04").repeat(2))}`);
  let graph = field(11, field(1, "value0") + field(2, floatsOfFour));
  for (let index = 1; index <= nodes; index++) {
    const inputs = [index - 1 - (index % 3), index - 1 - (index % 97)];
    const operands = inputs.map((input) => field(1, `value${Math.max(0, input)}`)).join("");
    const type = field(4, types[index % types.length] ?? "");
    graph += field(1, operands + field(2, `value${index}`) + type);
  }
  const model = `\x08\x08${field(7, graph)}${field(8, "\x10\x11")}`;
  return new Blob([Uint8Array.from(model, (character) => character.charCodeAt(0))]);
}

async function openAndClose(core: Core, blob: Blob): Promise<void> {
  const { session } = await new Opening(core, { report: () => {} }).open(
    [{ path: "made-up", blob }],
    async (model) => new Session(core, model),
  );
  const options = { ...defaultViewOptions, groups: "none" } as const;
  session.renderer.open({ graph: 0, options, overlay: null }, { width: 1200, height: 800 });
  session.model();
  session.close();
}

/** A reader's own model is tiny, so it counts for only this many nodes each time that it is read. */
const NODES_PER_READING = 10;

async function warmUpReader(core: Core, model: ArrayBuffer, nodes: number): Promise<void> {
  await openAndClose(core, new Blob([model]));
  const file = { name: "made-up", bytes: memorySource(new Uint8Array(model)) };
  for (let done = SMALL_ROUND; done < nodes; done += NODES_PER_READING)
    new Session(core, file).close();
}

/** One round of so many nodes: with a model that came with a reader, or else with a made-up one. */
export async function warmUp(core: Core, nodes: number): Promise<void> {
  const supplied = core.warmUpModels.pop();
  if (supplied) await warmUpReader(core, supplied, nodes);
  else if (core.parts.has("onnx")) await openAndClose(core, madeUpModel(nodes));
}

const pause = (milliseconds: number) => new Promise((resume) => setTimeout(resume, milliseconds));

/** For the time that a download takes. The rounds are small, so that the model never waits long. */
export async function warmUpUntil(core: Core, signal: AbortSignal): Promise<void> {
  // A file that is near at hand comes sooner than the first round would end.
  await pause(20);
  for (let round = 0; round < 30 && !signal.aborted; round++) {
    await warmUp(core, SMALL_ROUND);
    // A reader may still be on its way.
    await pause(core.parts.size > 1 ? 0 : 20);
  }
}
