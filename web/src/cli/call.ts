// The command line, parsed and checked.
import { parseArgs } from "node:util";
import { messageOf } from "../core/errors.ts";
import type { InputSizes } from "../core/types.ts";

export class UsageError extends Error {}

const options = {
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "V" },
  output: { type: "string", short: "o" },
  json: { type: "boolean" },
  csv: { type: "boolean" },
  input: { type: "string", multiple: true },
  metadata: { type: "string", multiple: true },
  "no-stored-shapes": { type: "boolean" },
  graph: { type: "string" },
  theme: { type: "string" },
  direction: { type: "string" },
  groups: { type: "string" },
  heat: { type: "string" },
  attributes: { type: "boolean" },
  names: { type: "boolean" },
  "no-weights": { type: "boolean" },
  "no-shapes": { type: "boolean" },
  sort: { type: "string" },
  filter: { type: "string" },
  dequantize: { type: "boolean" },
  port: { type: "string" },
} as const;

const reading = "input metadata no-stored-shapes";
const drawing = "theme direction groups heat attributes names no-weights no-shapes";

const grammar = {
  inspect: { operands: ["FILE"], flags: `${reading} json output` },
  render: { operands: ["FILE"], flags: `${reading} ${drawing} graph output` },
  tensor: { operands: ["FILE", "NAME"], flags: `${reading} graph dequantize output` },
  layers: { operands: ["FILE"], flags: `${reading} graph csv sort filter output` },
  check: { operands: ["FILE"], flags: `${reading} json` },
  view: { operands: ["FILE"], flags: "metadata port" },
  assets: { operands: ["DIR"], flags: "" },
};

export interface Call {
  command: keyof typeof grammar;
  /** The model's file, or the folder for `assets`. */
  path: string;
  /** The tensor's name. */
  name: string;
  flags: ReturnType<typeof parse>["values"];
}

function parse(args: string[]) {
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    // Node goes on to advise about "--", which is seldom the trouble.
    throw new UsageError(messageOf(error).split(/\.\s/)[0]);
  }
}

function isCommand(word: string): word is Call["command"] {
  return Object.hasOwn(grammar, word);
}

export function parseCall(args: string[]): Call | "help" | "version" {
  const { values: flags, positionals } = parse(args);
  const [command, ...operands] = positionals;
  if (flags.help || command === "help") return "help";
  if (flags.version) return "version";
  if (command === undefined || !isCommand(command)) {
    const found = command === undefined ? "no command was given" : `"${command}" is not a command`;
    throw new UsageError(`${found}. The commands are ${Object.keys(grammar).join(", ")}.`);
  }

  const expected = grammar[command];
  if (operands.length !== expected.operands.length) {
    throw new UsageError(`${command} takes ${expected.operands.join(" and ")}.`);
  }
  const stray = Object.keys(flags).find((flag) => !expected.flags.split(" ").includes(flag));
  if (stray) throw new UsageError(`${command} has no option --${stray}.`);
  if ((command === "render" || command === "tensor") && !flags.output) {
    throw new UsageError(`${command} needs -o and the file to write.`);
  }
  return { command, path: operands[0] ?? "", name: operands[1] ?? "", flags };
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

export function inputSizes(settings: string[] = []): InputSizes {
  return Object.fromEntries(
    settings.map((setting) => {
      const [, name, sizes] = setting.match(/^(.+)=\s*\[?(\d+(?:\s*[,x×]\s*\d+)*)\]?\s*$/) ?? [];
      if (!name || !sizes) {
        throw new UsageError(`--input is "${setting}", but must be like image=1,3,224,224.`);
      }
      return [name, sizes.split(/[,x×]/).map(Number)];
    }),
  );
}
