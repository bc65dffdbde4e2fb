// A Vite app, with no configuration, that imports the element and the core.
import { cpSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { serve } from "../browser/server.ts";
import { node } from "../browser/user.ts";
import { expect, sample, test } from "../sites/fixtures.ts";
import { run, withDevServer } from "../sites/tools.ts";

test.beforeAll(({ project }) => {
  cpSync(join(import.meta.dirname, "app"), project, { recursive: true });
  cpSync(sample("onnx/sample.onnx"), join(project, "sample.onnx"));
});

async function expectWorkingApp(page: Page, url: string) {
  await page.goto(url);
  await expect(node(page, "MaxPool").first()).toBeVisible();
  await expect(page.locator("body > output")).toHaveText("22 nodes");
}

test("the app works when built, under a sub-path", async ({ page, project }) => {
  await run(project, "vite", ["build", "--base", "/app/"]);
  const host = await serve({ "/app/": join(project, "dist") });
  await expectWorkingApp(page, `${host.origin}/app/`).finally(host.close);
});

test("the app works in the development server", ({ page, project }) =>
  withDevServer(project, ["vite"], (url) => expectWorkingApp(page, url)));
