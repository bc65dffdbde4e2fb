import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { test as base, expect, sample } from "../browser/fixtures.ts";
import { condaProgram, npmInstall, root, run } from "./tools.ts";

export { expect, sample };

const fromGit = process.env.NETLOUPE_INSTALL_FROM === "git";

/** Of the last commit. npm and pip put different marks before it. */
async function gitUrl(mark: string): Promise<string> {
  const commit = await run(root, "git", ["rev-parse", "HEAD"]);
  return `git+${pathToFileURL(root)}${mark}${commit.trim()}`;
}

function fileEnding(folder: string, ending: string): string {
  return join(folder, readdirSync(folder).find((name) => name.endsWith(ending)) ?? ending);
}

interface Shared {
  /** Outside the repository, so that none of our own node_modules can be found from it. */
  scratch: string;
  /** The folder that scripts/package filled. */
  packages: string;
  tarball: string;
  /** Runs the Python of a new environment, into which the wheel has been installed. */
  python: string;
  /** A folder that was empty, into which netloupe has been installed. */
  project: string;
}

/** A test fails if its page asks another host for anything. */
export const test = base.extend<object, Shared>({
  scratch: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
    async ({}, use) => {
      const folder = realpathSync(mkdtempSync(join(tmpdir(), "netloupe-")));
      await use(folder);
      rmSync(folder, { recursive: true });
    },
    { scope: "worker" },
  ],
  packages: [
    async ({ scratch }, use) => {
      await run(scratch, join(root, "scripts/package"), ["--no-build", "packed"]);
      await use(join(scratch, "packed"));
    },
    { scope: "worker" },
  ],
  tarball: [({ packages }, use) => use(fileEnding(packages, ".tgz")), { scope: "worker" }],
  python: [
    async ({ scratch, packages }, use) => {
      const venv = ["-m", "venv", "--system-site-packages", "--without-pip", "venv"];
      await run(scratch, condaProgram("python"), venv);
      const python = join(scratch, "venv/bin/python");
      const source = fromGit ? await gitUrl("@") : fileEnding(packages, ".whl");
      await run(scratch, python, ["-m", "pip", "install", "--no-index", source]);
      await use(python);
    },
    { scope: "worker", timeout: fromGit ? 3_600_000 : undefined },
  ],
  project: [
    async ({ scratch, tarball }, use) => {
      const folder = join(scratch, "project");
      mkdirSync(folder);
      writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
      await npmInstall(folder, fromGit ? await gitUrl("#") : tarball);
      await use(folder);
    },
    { scope: "worker", timeout: fromGit ? 3_600_000 : undefined },
  ],
  context: async ({ context }, use) => {
    const strangers: string[] = [];
    await context.route(
      (url) => url.protocol.startsWith("http") && url.hostname !== "127.0.0.1",
      (route) => {
        strangers.push(route.request().url());
        return route.abort();
      },
    );
    await use(context);
    expect(strangers).toEqual([]);
  },
});
