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

/** Runs a development server of Vite's kind for as long as `use` takes. */
export async function withDevServer(
  folder: string,
  command: string[],
  use: (url: string) => Promise<void>,
) {
  const [program, ...args] = [...command, "--host", "127.0.0.1"];
  const server = spawn(program, args, { cwd: folder, stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(server, "exit");
  try {
    const url = await new Promise<string>((found, fail) => {
      server.stdout.on("data", (text) => {
        const address = /http:\/\/127\S+/.exec(stripVTControlCharacters(`${text}`));
        if (address) found(address[0]);
      });
      exited.then(() => fail(new Error(`${program} stopped before it served.`)), fail);
    });
    await use(url);
  } finally {
    server.kill();
    await exited;
  }
}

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
