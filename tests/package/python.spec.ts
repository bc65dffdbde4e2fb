// The Python package, as someone gets it who installs it into a new environment.
import { join } from "node:path";
import { node, panel } from "../browser/user.ts";
import { expect, sample, test } from "../sites/fixtures.ts";
import { root, run, withServer } from "../sites/tools.ts";

test("its own tests pass", async ({ scratch, python }) => {
  const call = [
    "-B",
    "-m",
    "pytest",
    "-p",
    "no:cacheprovider",
    "--tb=short",
    join(root, "python/tests"),
  ];
  expect(await run(scratch, python, call)).toMatch(/\d+ passed/);
});

test("python -m netloupe shows a model with its weights", ({ page, scratch, python }) => {
  const command = [python, "-m", "netloupe", sample("tnn/convnet.tnnproto"), "--no-browser"];
  return withServer(scratch, [...command, "--host", "localhost"], async (url) => {
    await page.goto(url.replace("localhost", "127.0.0.1"));
    await expect(node(page, "Conv").first()).toBeVisible();
    await expect(panel(page, "Model")).toContainText("in 2 files");
  });
});
