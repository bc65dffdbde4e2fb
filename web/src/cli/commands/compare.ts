import { command, UsageError } from "../command.ts";
import { openModel, printWarnings, readingOptions } from "../model.ts";
import { outputOption, write } from "../output.ts";
import { reportHelp, reportOption, wantsReport, writeReport } from "../report.ts";

export const compare = command({
  name: "compare",
  operands: ["LEFT", "RIGHT"],
  usage: "[--json]",
  summary: "What changed between a model and its conversion",
  options: {
    ...readingOptions,
    ...outputOption,
    ...reportOption,
    "right-input": { type: "string", multiple: true },
    "right-entry": { type: "string" },
    json: { type: "boolean" },
    all: { type: "boolean" },
  },
  help: [
    "--all                      List every layer that is not identical, with all that differs",
    "--right-input, --right-entry   As --input and --entry, which apply to LEFT, for RIGHT",
    ...reportHelp,
  ],

  async run([leftFile, rightFile], flags) {
    const isReport = wantsReport(flags);
    if (isReport && flags.json) throw new UsageError("--json can't be written to an .html file.");
    const left = await openModel(leftFile, flags);
    const right = await openModel(rightFile, {
      ...flags,
      input: flags["right-input"],
      entry: flags["right-entry"],
    });
    left.session.compareWith(right.session);
    const { document } = left.session;
    while (document.compareWeights() < 1);

    if (!document.comparison().passes) process.exitCode = 3;
    printWarnings(left.session);
    printWarnings(right.session);
    if (isReport) return writeReport([left, right], flags);
    const report = flags.json ? document.comparisonJson() : document.comparisonText(!!flags.all);
    await write(flags.output, [report], [...left.inputs, ...right.inputs]);
  },
});
