// The example sites, really built, and used as a reader would.
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { type Site, serve } from "../browser/server.ts";
import { button, frame, node, painted, panel, selected, viewer } from "../browser/user.ts";
import { examples } from "./examples.ts";
import { expect, test } from "./fixtures.ts";
import { root, withDevServer } from "./tools.ts";

const builtSites = join(root, "build/sites");

async function bothViewers(page: Page): Promise<[Locator, Locator]> {
  await expect(viewer(page)).toHaveCount(2);
  const [first, second] = [viewer(page).first(), viewer(page).last()];
  await second.scrollIntoViewIfNeeded();
  await expect(node(second, "Conv").first()).toBeVisible();
  await first.scrollIntoViewIfNeeded();
  await expect(node(first, "Relu").first()).toBeVisible();
  return [first, second];
}

async function schemeOf(element: Locator) {
  const color = await frame(element).evaluate((part) => getComputedStyle(part).color);
  const textIsLight = Number(/\d+/.exec(color)?.[0]) > 128;
  return textIsLight ? "dark" : "light";
}

const viewerWorkers = (page: Page) =>
  page.workers().filter((worker) => worker.url().includes("netloupe-worker"));

const follow = (page: Page, name: string) =>
  page.getByRole("link", { name, exact: true }).first().click();

for (const example of examples) {
  test.describe(example.name, () => {
    let host: Site;
    let url: string;

    test.beforeAll(async ({ scratch, python, tarball }) => {
      host = await serve({ "/": builtSites });
      url = `${host.origin}/${example.name}/`;
      const source = join(scratch, example.name);
      const output = join(builtSites, example.name);
      cpSync(join(import.meta.dirname, "generators", example.name), source, { recursive: true });
      rmSync(output, { recursive: true, force: true });
      await example.build({ source, output, url, python, tarball });
    });
    test.afterAll(() => host.close());
    test.beforeEach(async ({ page }) => {
      host.requests.length = 0;
      await page.goto(url);
    });

    test("two viewers share one core, and follow the site's dark switch", async ({ page }) => {
      const viewers = await bothViewers(page);
      expect(host.requests.filter((path) => path.endsWith(".wasm"))).toHaveLength(1);
      const schemes = () => Promise.all(viewers.map(schemeOf));
      expect(await schemes()).toEqual(["light", "light"]);
      for (const scheme of ["dark", "light"] as const) {
        await example.switchTo(page, scheme);
        await expect.poll(schemes).toEqual([scheme, scheme]);
        await page.screenshot({ path: test.info().outputPath(`${scheme}.png`) });
      }
    });

    test("viewers come and go with the site's navigation", async ({ page }) => {
      await bothViewers(page);
      const firstLoad = await page.evaluate(() => performance.timeOrigin);
      await example.switchTo(page, "dark");

      await follow(page, "Residual block");
      await expect(viewer(page)).toHaveCount(1);
      await expect(selected(page)).toContainText("Add");
      expect(await schemeOf(viewer(page))).toBe("dark");
      await expect.poll(() => viewerWorkers(page).length).toBe(1);
      await page.screenshot({ path: test.info().outputPath("second-page.png") });

      await page.goBack();
      await bothViewers(page);
      const lastLoad = await page.evaluate(() => performance.timeOrigin);
      if (example.navigatesInPage) expect(lastLoad).toBe(firstLoad);
    });

    test("typing in a viewer sets off none of the site's shortcuts", async ({ page }) => {
      const [first, second] = await bothViewers(page);
      await painted(first);
      await button(first, "Find").click();
      // Each site takes some of "/", "s", "n" and "p" for its search or its next page.
      await page.keyboard.type("/stem/conv op:conv");
      await expect(first.getByRole("searchbox")).toHaveValue("/stem/conv op:conv");
      await expect(panel(first, "Find").getByRole("listitem")).toHaveText([/\/stem\/Conv/]);
      await page.keyboard.press("Enter");
      await expect(selected(first)).toContainText("Conv");
      await expect(selected(second)).toHaveCount(0);
      expect(page.url()).toBe(url);
    });

    const { devCommand } = example;
    if (devCommand) {
      test("the development server shows the viewers too", ({ page, scratch }) =>
        withDevServer(join(scratch, example.name), devCommand, async (devUrl) => {
          await page.goto(devUrl);
          await bothViewers(page);
        }));
    }
  });
}
