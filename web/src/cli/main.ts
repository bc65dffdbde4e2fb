#!/usr/bin/env node
// The netloupe command. docs/command.md is its manual.
import { CrashError, messageOf } from "../core/errors.ts";
import { type Call, parseCall, UsageError } from "./call.ts";
import { assets, check, inspect, layers, render, tensor } from "./commands.ts";
import { help } from "./help.ts";
import { printable } from "./output.ts";
import { view } from "./view.ts";

declare const NETLOUPE_VERSION: string;

const commands: Record<Call["command"], (call: Call) => Promise<void>> = {
  inspect,
  render,
  tensor,
  layers,
  check,
  view,
  assets,
};

// The reader of a pipe, such as head, has seen enough.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

try {
  const call = parseCall(process.argv.slice(2));
  if (call === "help") {
    process.stdout.write(help);
  } else if (call === "version") {
    console.log(NETLOUPE_VERSION);
  } else {
    await commands[call.command](call);
  }
} catch (error) {
  console.error(`netloupe: ${printable(messageOf(error))}`);
  if (error instanceof UsageError) console.error('Run "netloupe --help" for usage.');
  if (error instanceof CrashError) console.error("This is a fault in netloupe. Please report it.");
  process.exitCode = error instanceof UsageError ? 2 : 1;
}
