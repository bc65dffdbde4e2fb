import type { Session } from "../../core/session.ts";
import type { Finding, WeightReport } from "../../core/types.ts";
import { command } from "../command.ts";
import { openModel, printWarnings, readingOptions } from "../model.ts";
import { outputOption, printable, write } from "../output.ts";

function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

function findingText(session: Session, { graph, node, name, message }: Finding): string {
  const user = node === null ? undefined : session.node(graph, node);
  const place = user ? ` (${user.title} ${user.name || `#${user.id}`})` : "";
  return printable(`${name}${place}: ${message}`);
}

function reportText(session: Session, { tensors, bytes, skipped, findings }: WeightReport): string {
  const lines = findings.map((finding) => findingText(session, finding));
  const scanned = `${count(tensors, "tensor")} (${count(bytes, "byte")})`;
  lines.push(`${count(findings.length, "finding")} in ${scanned}.`);
  if (skipped > 0) {
    lines.push(`Not checked, for want of readable data: ${count(skipped, "tensor")}.`);
  }
  return lines.join("\n");
}

export const check = command({
  name: "check",
  operands: ["FILE"],
  usage: "[--json]",
  summary: "Look for NaN, infinite, all-zero or saturated weights",
  options: { ...readingOptions, ...outputOption, json: { type: "boolean" } },

  async run([file], flags) {
    const { session, inputs } = await openModel(file, flags);
    const json = Buffer.concat([...session.run({ kind: "check" })]).toString();
    const report: WeightReport = JSON.parse(json);
    if (report.findings.length > 0) process.exitCode = 3;
    printWarnings(session);
    await write(flags.output, [`${flags.json ? json : reportText(session, report)}\n`], inputs);
  },
});
