import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { test as base, expect, sample } from "../browser/fixtures.ts";
import { npmInstall, root, run } from "./tools.ts";

export { expect, sample };

const fromGit = process.env.NETLOUPE_INSTALL_FROM === "git";

interface Shared {
  /** Outside the repository, so that none of our own node_modules can be found from it. */
  scratch: string;
  tarball: string;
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
  tarball: [
    async ({ scratch }, use) => {
      const folder = join(scratch, "packed");
      mkdirSync(folder);
      await run(root, "npm", ["pack", "--ignore-scripts", "--pack-destination", folder]);
      await use(join(folder, readdirSync(folder)[0]));
    },
    { scope: "worker" },
  ],
  project: [
    async ({ scratch, tarball }, use) => {
      const folder = join(scratch, "project");
      mkdirSync(folder);
      writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
      const commit = fromGit && (await run(root, "git", ["rev-parse", "HEAD"])).trim();
      await npmInstall(folder, commit ? `git+${pathToFileURL(root)}#${commit}` : tarball);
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
