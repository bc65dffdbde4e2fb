#!/usr/bin/env node
// The netloupe command. docs/command.md is its manual.
import { ChoiceError, CrashError, messageOf } from "../core/errors.ts";
import { parseCall } from "./call.ts";
import { UsageError } from "./command.ts";
import { fileError } from "./disk.ts";
import { help } from "./help.ts";
import { printable } from "./output.ts";

declare const NETLOUPE_VERSION: string;

function report(error: unknown): void {
  console.error(`netloupe: ${printable(messageOf(error))}`);
  if (error instanceof UsageError) console.error('Run "netloupe --help" for usage.');
  if (error instanceof CrashError) console.error("This is a fault in netloupe. Please report it.");
  if (error instanceof ChoiceError) {
    console.error("Say which to open:");
    for (const entry of error.entries) console.error(`  --entry "${printable(entry)}"`);
  }
  process.exitCode = error instanceof UsageError || error instanceof ChoiceError ? 2 : 1;
}

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // EPIPE means that the reader of a pipe, such as head, has seen enough.
  if (error.code !== "EPIPE") report(fileError("standard output", error));
  process.exit();
});

try {
  const call = parseCall(process.argv.slice(2));
  if (call === "help") {
    process.stdout.write(help());
  } else if (call === "version") {
    process.stdout.write(`${NETLOUPE_VERSION}\n`);
  } else {
    await call.command.run(call.operands, call.flags);
  }
} catch (error) {
  report(error);
}
