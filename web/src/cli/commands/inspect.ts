import { choice, command, UsageError } from "../command.ts";
import { openModel, readingOptions } from "../model.ts";
import { outputOption, write } from "../output.ts";

export const inspect = command({
  name: "inspect",
  operands: ["FILE"],
  usage: "[--json]",
  summary: "Inputs, outputs, operators and warnings",
  options: {
    ...readingOptions,
    ...outputOption,
    json: { type: "boolean" },
    simplify: { type: "string" },
  },
  help: ["--simplify                 With --json: add the boxes of each simplified graph"],

  async run([file], flags) {
    const simplify = (choice("simplify", flags.simplify, ["auto", "on", "off"]) ?? "off") !== "off";
    if (simplify && !flags.json) throw new UsageError("inspect takes --simplify only with --json.");
    const { session, inputs } = await openModel(file, flags);
    const pieces = flags.json ? session.run({ kind: "json", simplify }) : [session.summary()];
    await write(flags.output, pieces, inputs);
  },
});
