import type { Session } from "../../core/session.ts";
import { command, UsageError } from "../command.ts";
import { chosenGraph, graphOption, openModel, readingOptions } from "../model.ts";
import { outputOption, requiredOutput, write } from "../output.ts";

function findTensor(session: Session, name: string, only: number | undefined) {
  for (const { id: graph } of session.model().graphs) {
    const value = only === undefined || graph === only ? session.findValue(graph, name) : undefined;
    if (value !== undefined) return { graph, value };
  }
  const similar = session.search(`name:${name}`).matches.filter(({ kind }) => kind === "value");
  const names = similar.slice(0, 5).map(({ title }) => `"${title}"`);
  const hint = names.length > 0 ? ` Similar names: ${names.join(", ")}.` : "";
  throw new UsageError(`the model has no tensor "${name}".${hint}`);
}

function sliceIndexes(given = ""): number[] {
  if (/^(\d+(,\d+)*)?$/.test(given)) return given.match(/\d+/g)?.map(Number) ?? [];
  throw new UsageError(`--slice is "${given}", but must be indexes like 0,3.`);
}

export const tensor = command({
  name: "tensor",
  operands: ["FILE", "NAME"],
  usage: "-o OUT.npy",
  summary: "Save a constant for NumPy [--dequantize]",
  options: {
    ...readingOptions,
    ...graphOption,
    ...outputOption,
    dequantize: { type: "boolean" },
    slice: { type: "string" },
  },
  help: ["--slice 0,3                Save only what lies at these indexes of the leading axes"],

  async run([file, name], flags) {
    const output = requiredOutput("tensor", flags.output);
    const slice = sliceIndexes(flags.slice);
    const { session, inputs } = await openModel(file, flags);
    const place = findTensor(session, name, chosenGraph(session, flags.graph));
    const dequantize = flags.dequantize ?? false;
    await write(output, session.run({ kind: "npy", ...place, dequantize, slice }), inputs);
    const info = session.value(place.graph, place.value).tensor;
    if (dequantize && !info?.canDequantize && !info?.dtype.includes("float")) {
      console.error("warning: this tensor has no scales of its own, so it was saved as stored.");
    }
  },
});
