import type { Finding, WeightReport } from "../../core/types.ts";
import { plural } from "../../viewer/format.ts";
import { amount } from "../amounts.ts";
import { command } from "../command.ts";
import { openModel, printWarnings, readingOptions } from "../model.ts";
import { outputOption, printable, write } from "../output.ts";
import { addTarget, targetOption } from "../target.ts";

function findingText({ node, name, nodeName, nodeType, message }: Finding): string {
  const title = nodeName === name && name ? "" : ` ${nodeName || `#${node}`}`;
  return printable(`${name}${node === null ? "" : ` (${nodeType}${title})`}: ${message}`);
}

function reportText({ tensors, bytes, skipped, findings }: WeightReport): string {
  const lines = findings.map(findingText);
  const scanned = `${plural(tensors, "tensor")} (${plural(bytes, "byte")})`;
  lines.push(`${plural(findings.length, "finding")} in ${scanned}.`);
  if (skipped > 0) {
    lines.push(`Not checked, for want of readable data: ${plural(skipped, "tensor")}.`);
  }
  return lines.join("\n");
}

export const check = command({
  name: "check",
  operands: ["FILE"],
  usage: "[--json]",
  summary: "Look for broken weights and structure, and hold to budgets",
  options: {
    ...readingOptions,
    ...outputOption,
    ...targetOption,
    json: { type: "boolean" },
    strict: { type: "boolean" },
    "max-macs": { type: "string" },
    "max-weight-bytes": { type: "string" },
    "max-peak-memory": { type: "string" },
  },
  help: [
    "--max-macs 300M            Fail above this many multiply-accumulates",
    "--max-weight-bytes 4MiB    Fail above this size of the weights",
    "--max-peak-memory 512KiB   Fail above this peak of activation memory",
    "--target FILE              Fail on each node whose operator or type this list lacks",
    "--strict                   Also fail on missing or unchecked weights, on those that would",
    "                           overflow float16, and on tensors of denormals",
  ],

  async run([file], flags) {
    const budgets = {
      maxMacs: amount("max-macs", flags["max-macs"]),
      maxWeightBytes: amount("max-weight-bytes", flags["max-weight-bytes"]),
      maxPeakMemory: amount("max-peak-memory", flags["max-peak-memory"]),
    };
    const model = await openModel(file, flags);
    const { session, inputs } = model;
    addTarget(model, flags.target);
    const pieces = session.run({ kind: "check", strict: flags.strict, ...budgets });
    const json = Buffer.concat([...pieces]).toString();
    const report: WeightReport = JSON.parse(json);
    if (report.findings.length > 0) process.exitCode = 3;
    printWarnings(session);
    await write(flags.output, [`${flags.json ? json : reportText(report)}\n`], inputs);
  },
});
