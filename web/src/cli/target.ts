// The option --target, for the commands that judge a model against a runtime's list of operators.
import fs from "node:fs";
import type { TargetReport } from "../core/types.ts";
import { byteSize, exact, percent, plural } from "../viewer/format.ts";
import { withName } from "./disk.ts";
import type { OpenModel } from "./model.ts";
import { printable } from "./output.ts";

const NAMES_LISTED = 3;

export const targetOption = { target: { type: "string" } } as const;

export const targetHelp =
  "--target FILE              Mark the nodes whose operator or type this list lacks";

export function addTarget({ session, inputs }: OpenModel, file?: string): TargetReport | null {
  if (file === undefined) return null;
  inputs.push(file);
  session.document.setTarget(
    file,
    withName(file, () => fs.readFileSync(file, "utf8")),
  );
  return session.document.target();
}

function outsideLine({ type, reason, nodes }: TargetReport["outside"][number]): string {
  const names = nodes.slice(0, NAMES_LISTED).map(({ name }) => name);
  if (nodes.length > names.length) names.push("…");
  return `  ${type}, ${plural(nodes.length, "node")} (${reason}): ${names.join(", ")}`;
}

export function targetText(target: TargetReport): string {
  const { name, supported, unsupported, unknownType, supportedMacShare, crossingBytes } = target;
  const share =
    supportedMacShare === null ? "" : `, with ${percent(supportedMacShare)} of the MACs`;
  const bytes = crossingBytes === null ? "" : ` (${byteSize(crossingBytes)})`;
  const crossing = `${plural(target.crossingValues, "tensor")}${bytes}`;
  const lines = [
    "Target",
    `  ${name} supports ${exact(supported)} of ${plural(supported + unsupported, "node")}${share}.`,
    `  ${plural(target.handOvers, "hand-over")} between device and CPU, of ${crossing}.`,
    ...(unknownType > 0
      ? [`  The element type of ${plural(unknownType, "node")} is unknown.`]
      : []),
    ...target.outside.map(outsideLine),
  ];
  return `\n${lines.map(printable).join("\n")}\n`;
}
