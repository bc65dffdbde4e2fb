import { command } from "../command.ts";
import { openModel, readingOptions } from "../model.ts";
import { outputOption, write } from "../output.ts";

export const inspect = command({
  name: "inspect",
  operands: ["FILE"],
  usage: "[--json]",
  summary: "Inputs, outputs, operators and warnings",
  options: { ...readingOptions, ...outputOption, json: { type: "boolean" } },

  async run([file], flags) {
    const { session, inputs } = await openModel(file, flags);
    const pieces = flags.json ? session.run({ kind: "json" }) : [session.summary()];
    await write(flags.output, pieces, inputs);
  },
});
