// A report is one file, which opens from file:// and asks for nothing else.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "@playwright/test";
import { onnxModel } from "../support/onnx.ts";
import { expect, test } from "./fixtures.ts";
import { distFolder } from "./server.ts";
import { button, downloaded, fromMenu, node, openPage, painted, withViewer } from "./user.ts";

const HOSTILE = `</script><img src=x onerror="document.title='run'"><!--`;

function dense(first: number) {
  const values = Array.from({ length: 64 }, (_, index) => first + Math.sin(index * index));
  return onnxModel({
    nodes: [
      { type: "MatMul", name: "dense", inputs: ["x", "w"], outputs: ["y"] },
      { type: "Relu", name: HOSTILE, inputs: ["y"], outputs: ["z"] },
    ],
    weights: [{ name: "w", dims: [8, 8], values }],
    inputs: { x: ["batch", 8] },
    outputs: ["z"],
  });
}

function save(name: string, bytes: Buffer): string {
  const file = test.info().outputPath(name);
  writeFileSync(file, bytes);
  return file;
}

function reportOf(...args: string[]): string {
  const file = test.info().outputPath("report.html");
  const run = spawnSync(process.execPath, [join(distFolder, "cli.js"), ...args, "-o", file]);
  expect([0, 3], `${run.stderr}`).toContain(run.status);
  return file;
}

async function openReport(page: Page, file: string) {
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  await painted(page);
  expect(requests.filter((url) => !/^(blob|data):/.test(url))).toEqual([page.url()]);
}

const showWeight = (page: Page) => withViewer(page, (viewer) => viewer.select({ value: "w" }));

test("the command's report says that weights are left out, and keeps text as text", async ({
  page,
}) => {
  const model = save("<i>&.onnx", dense(7.25));
  const target = save("npu.txt", Buffer.from("MatMul\n"));
  const flags = ["--names", "--input", "x=5,8", "--target", target];
  await openReport(page, reportOf("render", model, ...flags));
  await expect(page.getByText("1 of 2", { exact: true })).toBeVisible();
  await expect(page).toHaveTitle("<i>&.onnx · netloupe");
  await expect(page.locator("footer")).toContainText("The weights are left out of this report.");
  await expect(node(page, "</script>")).toBeVisible();
  await expect(page.getByText("5×8").first()).toBeVisible();
  await showWeight(page);
  await expect(page.getByText("Can't show it: the weights were left out")).toBeVisible();
  await button(page, "Menu").click();
  await expect(button(page, "Export SVG")).toBeVisible();
  await expect(button(page, "Export report")).toHaveCount(0);
});

test("the menu makes a report with weights, which opens at the selection", async ({ page }) => {
  await openPage(page, { name: "dense.onnx", mimeType: "", buffer: dense(7.25) });
  await showWeight(page);
  const report = await downloaded(page, () => fromMenu(page, "Export report with weights"));
  expect(report.name).toBe("dense.html");
  await openReport(page, save(report.name, report.bytes));
  await expect(page.locator("footer")).toContainText("This report includes the weights.");
  await expect(page.getByText("7.25", { exact: true })).toBeVisible();
});

test("a comparison keeps the verdict that the weights gave", async ({ page }) => {
  const pair = [save("left.onnx", dense(0)), save("right.onnx", dense(3))];
  const call = [join(distFolder, "cli.js"), "compare", ...pair];
  const [verdict = ""] =
    /weights.*differ.*/.exec(`${spawnSync(process.execPath, call).stdout}`) ?? [];
  expect(verdict).not.toBe("");
  await openReport(page, reportOf("compare", ...pair));
  await expect(page.locator("footer")).toContainText("They were compared when it was made.");
  await expect(page.getByText(verdict).first()).toBeVisible();
});

test("the menu makes a report of a comparison by URL", async ({ page }) => {
  await page.goto("/?url=sample.onnx&compare=sample.tflite");
  const summary = await page.getByText(/worst layer/).textContent();
  const report = await downloaded(page, () => fromMenu(page, "Export report"));
  await openReport(page, save(report.name, report.bytes));
  await expect(page.getByText(/worst layer/)).toHaveText(summary ?? "");
});

test("a report that was cut short says that it does not open", async ({ page }) => {
  const whole = readFileSync(reportOf("render", save("dense.onnx", dense(0))));
  await page.goto(pathToFileURL(save("cut.html", whole.subarray(0, 20_000))).href);
  await expect(page.locator("main")).toContainText("If this message stays");
});
