// What a command is. Each file of commands/ defines one, and commands/index.ts lists them.
import type { ParseArgsConfig, parseArgs } from "node:util";

export class UsageError extends Error {}

export type Options = NonNullable<ParseArgsConfig["options"]>;

/** The values of these options, as given on the command line. */
export type Flags<Own extends Options> = ReturnType<typeof parseArgs<{ options: Own }>>["values"];

/** An operand in brackets may be left out. */
type Operands<Names extends readonly string[]> = {
  [Index in keyof Names]: Names[Index] extends `[${string}]` ? string | undefined : string;
};

export interface Command<
  Names extends readonly string[] = readonly string[],
  Own extends Options = Options,
> {
  name: string;
  operands: Names;
  /** Commands that share an option's name must give it the same type. */
  options: Own;
  /** For the list in --help: the main options, and what the command does. */
  usage: string;
  summary: string;
  /** Its other options, as lines for --help. */
  help?: string[];
  /** Sets process.exitCode for a status other than 0, or throws. */
  run(operands: Operands<Names>, flags: Flags<Own>): Promise<void>;
}

/** Infers the types of what `run` is given. */
export function command<const Names extends readonly string[], const Own extends Options>(
  definition: Command<Names, Own>,
): Command {
  return definition as unknown as Command;
}

/** Takes "weight-bytes" for the choice "weightBytes". */
export function choice<Choice extends string>(
  flag: string,
  given: string | undefined,
  choices: readonly Choice[],
): Choice | undefined {
  if (given === undefined) return undefined;
  const spell = (name: string) => name.replace(/[A-Z]/g, "-$&").toLowerCase();
  const chosen = choices.find((name) => spell(name) === given.toLowerCase());
  if (chosen) return chosen;
  throw new UsageError(`--${flag} is "${given}", but must be ${choices.map(spell).join(", ")}.`);
}
