// Runs other people's programs.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { distFolder } from "../browser/server.ts";

export const root = resolve(import.meta.dirname, "../..");

/** Gives the standard output. A failure has all that the program printed. */
export function run(folder: string, program: string, args: string[], env = {}): Promise<string> {
  const options = { cwd: folder, env: { ...process.env, ...env }, maxBuffer: Infinity };
  return new Promise((done, fail) => {
    execFile(program, args, options, (error, stdout) =>
      error ? fail(new Error(`${error.message}\n${stdout}`)) : done(stdout),
    );
  });
}

/** Runs a server that prints its address, for as long as `use` takes. */
export async function withServer(
  folder: string,
  [program = "", ...args]: string[],
  use: (url: string) => Promise<void>,
  env = {},
) {
  const server = spawn(program, args, { cwd: folder, env: { ...process.env, ...env } });
  const exited = once(server, "exit");
  try {
    const url = await new Promise<string>((found, fail) => {
      let printed = "";
      const watch = (text: Buffer) => {
        printed += stripVTControlCharacters(`${text}`);
        const address = /http:\/\/(127[\d.]+|localhost):[1-9]\S+(?=\s)/.exec(printed);
        if (address) found(address[0]);
      };
      server.stdout.on("data", watch);
      server.stderr.on("data", watch);
      exited.then(() => fail(new Error(`${program} stopped before it served.\n${printed}`)), fail);
    });
    await use(url);
  } finally {
    server.kill();
    await exited;
  }
}

/** A development server of Vite's kind. */
export const withDevServer = (
  folder: string,
  command: string[],
  use: (url: string) => Promise<void>,
) => withServer(folder, [...command, "--host", "127.0.0.1"], use);

export function setting(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set. Run these tests with scripts/test-sites.`);
  return value;
}

export const condaProgram = (name: string) => join(setting("NETLOUPE_SITES_PREFIX"), "bin", name);

export const netloupe = (folder: string, ...args: string[]) =>
  run(folder, process.execPath, [join(distFolder, "cli.js"), ...args]);

export const npmInstall = (folder: string, ...args: string[]) =>
  run(folder, "npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", ...args]);

/** Runs a program that a package in the folder installed, and never fetches one. */
export const npx = (folder: string, ...args: string[]) =>
  run(folder, "npx", ["--no", "--", ...args]);
