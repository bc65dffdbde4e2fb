// The option --profile, for the commands that show columns.
import type { Session } from "../core/session.ts";
import type { ProfileInfo } from "../core/types.ts";
import { percent } from "../viewer/format.ts";
import { choice } from "./command.ts";
import { fileBytes } from "./disk.ts";
import type { OpenModel } from "./model.ts";
import { printable } from "./output.ts";

const MOST_LISTED = 20;

export const profileOption = { profile: { type: "string" } } as const;

export const profileHelp =
  "--profile FILE             Add the times of ONNX Runtime, TFLite or RKNN, or a CSV's columns";

export function addProfile({ session, inputs }: OpenModel, file?: string): ProfileInfo | null {
  if (file === undefined) return null;
  inputs.push(file);
  return session.loadProfile({ name: file, bytes: fileBytes(file) });
}

/** The key of one of the model's columns, or one of `others`. "time" will do for "time-us". */
export function chosenColumn(
  session: Session,
  flag: string,
  given?: string,
  others: string[] = [],
) {
  const keys = new Set([...others, ...session.document.columns().map(({ key }) => key)]);
  return choice(flag, given === "time" && keys.has("timeUs") ? "time-us" : given, [...keys]);
}

const microseconds = (time: number) =>
  `${time.toLocaleString("en", { maximumFractionDigits: 1 })} µs`;

export function profileText(profile: ProfileInfo): string {
  const { name, source, entries, totalUs, matchedUs, unmatched, notes } = profile;
  const placed = totalUs
    ? `${microseconds(totalUs)} per run, ${percent(matchedUs ?? 0, totalUs)} of it placed on nodes`
    : `${entries - unmatched.length} of ${entries} entries placed on nodes`;
  const left = unmatched.slice(0, MOST_LISTED).map((entry) => {
    const time = entry.timeUs === null ? "" : microseconds(entry.timeUs);
    return `    ${[entry.name, entry.type, time].filter(Boolean).join("  ")}`;
  });
  if (unmatched.length > left.length) left.push(`    and ${unmatched.length - left.length} more`);
  const lines = [
    "Profile",
    `  ${name} (${source}): ${placed}.`,
    ...notes.map((note) => `  ${note}`),
    ...(left.length > 0 ? ["  Not placed:", ...left] : []),
  ];
  return `\n${lines.map(printable).join("\n")}\n`;
}
