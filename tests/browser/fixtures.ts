import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { type Site, samplesFolder, serve } from "./server.ts";

export { expect };

/** The path of a sample model, such as "onnx/convnet.onnx". */
export const sample = (name: string) => join(samplesFolder, name);

async function withSite(use: (site: Site) => Promise<void>) {
  const site = await serve();
  await use(site);
  await site.close();
}

/** Each test gets servers of its own, and fails if its page throws an uncaught error. */
export const test = base.extend<{ site: Site; otherSite: Site }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
  site: ({}, use) => withSite(use),
  // biome-ignore lint/correctness/noEmptyPattern: as above.
  otherSite: ({}, use) => withSite(use),
  baseURL: ({ site }, use) => use(site.origin),
  page: async ({ page }, use) => {
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await use(page);
    expect(errors).toEqual([]);
  },
});
