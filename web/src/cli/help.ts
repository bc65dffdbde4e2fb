import { formatTitles } from "../core/formats.ts";
import { commands } from "./commands/index.ts";
import { readingHelp } from "./model.ts";

function section(title: string, lines: string[]): string {
  return [title, ...lines.map((line) => `  ${line}`)].join("\n");
}

export function help(): string {
  const usage = commands.map(({ name, operands, usage, summary }) => {
    const call = ["netloupe", name, ...operands, usage].join(" ");
    return `${call.padEnd(42)} ${summary}`;
  });
  const sections = [
    `netloupe reads these models: ${formatTitles.join(", ")}.`,
    section("Usage:", usage),
    section("Reading a model. FILE may be a folder or an archive:", readingHelp),
    ...commands.flatMap(({ name, help }) => (help ? section(`${name}:`, help) : [])),
    '-o FILE writes a command\'s result to a file, and "-o -" to standard output.',
    "Exit status: 0 success, 1 a file was refused, 2 a wrong call, 3 findings or differences.",
  ];
  return `${sections.join("\n\n")}\n`;
}
