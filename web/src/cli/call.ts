// The command line, parsed and checked.
import { parseArgs } from "node:util";
import { messageOf } from "../core/errors.ts";
import { type Command, type Flags, type Options, UsageError } from "./command.ts";
import { commands } from "./commands/index.ts";

export interface Call {
  command: Command;
  operands: string[];
  flags: Flags<Options>;
}

/** --simplify may stand alone, and then means "on". Node's parser has no optional values. */
function withSimplifyMode(args: string[]): string[] {
  const isMode = (word = "") => /^(auto|on|off)$/i.test(word);
  return args.map((arg, index) =>
    arg === "--simplify" && !isMode(args[index + 1]) ? "--simplify=on" : arg,
  );
}

/** Knows the options of all commands, since they may come before the command's name. */
function parse(args: string[]) {
  const options: Options = Object.assign(
    { help: { type: "boolean", short: "h" }, version: { type: "boolean", short: "V" } },
    ...commands.map((command) => command.options),
  );
  try {
    return parseArgs({ args: withSimplifyMode(args), options, allowPositionals: true });
  } catch (error) {
    // Node goes on to advise about "--", which is seldom the trouble.
    throw new UsageError(messageOf(error).split(/\.\s/)[0]);
  }
}

export function parseCall(args: string[]): Call | "help" | "version" {
  const { values: flags, positionals } = parse(args);
  const [name, ...operands] = positionals;
  if (flags.help || name === "help") return "help";
  if (flags.version) return "version";
  const command = commands.find((each) => each.name === name);
  if (!command) {
    const found = name === undefined ? "no command was given" : `"${name}" is not a command`;
    const names = commands.map((each) => each.name).join(", ");
    throw new UsageError(`${found}. The commands are ${names}.`);
  }

  const required = command.operands.filter((operand) => !operand.startsWith("["));
  if (operands.length < required.length || operands.length > command.operands.length) {
    throw new UsageError(`${name} takes ${command.operands.join(" and ")}.`);
  }
  const stray = Object.keys(flags).find((flag) => !Object.hasOwn(command.options, flag));
  if (stray) throw new UsageError(`${name} has no option --${stray}.`);
  return { command, operands, flags };
}
