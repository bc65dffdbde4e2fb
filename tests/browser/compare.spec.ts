import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { onnxModel } from "../support/onnx.ts";
import { expect, sample, test } from "./fixtures.ts";
import {
  box,
  button,
  chooseFiles,
  drop,
  embed,
  fact,
  fromMenu,
  node,
  openPage,
  panel,
  selected,
} from "./user.ts";

const left = (page: Page) => page.locator(".canvas-area:not(.second)");
const right = (page: Page) => page.locator(".canvas-area.second");
const comparison = (page: Page) => panel(page, "Comparison");
const file = (path: string) => ({
  name: path.replace(/.*\//, ""),
  buffer: readFileSync(sample(path)),
});

async function openPair(page: Page) {
  await page.goto("/?url=sample.onnx&compare=sample.tflite");
  await expect(comparison(page)).toContainText("2 layers changed");
}

test("the start screen's pair lists its faults first, and shows each on both sides", async ({
  page,
}) => {
  await page.goto("/");
  await page.getByRole("link", { name: "see what a converter changed" }).click();
  await expect(comparison(page)).toContainText("2 layers changed (input channels, activation)");
  await expect(page).toHaveURL(/compare=sample\.tflite/);

  await comparison(page).locator(".results button").first().click();
  await expect(comparison(page)).toContainText("input channels are reversed");
  await expect(selected(left(page))).toContainText("Conv");
  await expect(selected(right(page))).toContainText("CONV_2D");
  await expect(comparison(page).getByRole("img", { name: "Difference" })).toBeVisible();

  await page.keyboard.press("n");
  await expect(comparison(page).getByRole("row", { name: "activation relu relu6" })).toBeVisible();
  await page.keyboard.press("n");
  await expect(fact(comparison(page), "Verdict")).toHaveText("only left");
  await expect(selected(right(page))).toHaveCount(0);
  await page.keyboard.press("b");
  await page.keyboard.press("b");
  await expect(fact(comparison(page), "Left")).toContainText("/stem/Conv");
});

test("a box on either side selects its match", async ({ page }) => {
  await openPair(page);
  await node(right(page), "ADDRELU").click();
  await expect(selected(left(page))).toContainText("Add");
  await node(left(page), "Concat").click();
  await expect(selected(right(page))).toContainText("CONCATENATION");
  await expect(fact(comparison(page), "Verdict")).toHaveText("equivalent");
});

test("the two pictures move together, and line up on a match", async ({ page }) => {
  await openPair(page);
  const ours = node(left(page), "Concat");
  const theirs = node(right(page), "CONCATENATION");
  const before = await box(theirs);
  await ours.click();
  await button(page, "Zoom in").click();
  await expect.poll(async () => (await box(theirs)).width).toBeGreaterThan(before.width * 1.1);
  await expect
    .poll(async () => Math.abs((await box(ours)).y - (await box(theirs)).y))
    .toBeLessThan(2);
});

test("two dropped models are compared, with the source on the left", async ({ page }) => {
  await page.goto("/");
  await drop(page, file("tflite/sample.tflite"), file("onnx/sample.onnx"));
  await expect(comparison(page)).toContainText("1 layer dropped");
  await button(page, "Swap").click();
  await expect(comparison(page)).toContainText("1 layer added");
  await button(page, "Remove").click();
  await expect(right(page)).toHaveCount(0);
  await expect(node(page, "CONCATENATION")).toBeVisible();
});

test("a model that is compared with an unrelated one says so", async ({ page }) => {
  await openPage(page, sample("onnx/sample.onnx"));
  await chooseFiles(page, () => fromMenu(page, "Compare with…"), sample("tflite/convnet.tflite"));
  await expect(comparison(page)).toContainText("unrelated");
});

test("comparing weights can be cancelled and taken up again", async ({ page, site }) => {
  const bytes = 2 ** 25;
  const weights = [{ name: "w", dims: [2048, bytes / 4 / 2048], external: { location: "w.bin" } }];
  const nodes = [{ type: "MatMul", inputs: ["x", "w"], outputs: ["y"] }];
  site.put("/w.bin", Buffer.alloc(bytes, 1));
  site.put("/big.onnx", onnxModel({ nodes, weights, inputs: { x: [1, 2048] }, outputs: ["y"] }));
  await embed(page, site, `<netloupe-viewer></netloupe-viewer>`);
  // A click from outside might come after a fast machine has finished.
  await page.evaluate(() => {
    const viewer = document.querySelector("netloupe-viewer") as Element;
    const root = viewer.shadowRoot as ShadowRoot;
    const observer = new MutationObserver(() => {
      const cancel = root.querySelector<HTMLElement>(".working button");
      if (cancel) observer.disconnect();
      cancel?.click();
    });
    observer.observe(root, { childList: true, subtree: true });
    viewer.setAttribute("src", "/big.onnx");
    viewer.setAttribute("compare", "/big.onnx");
  });
  await expect(comparison(page)).toContainText("The two structures are identical.");
  await button(page, "Go on").click();
  await expect(comparison(page)).toContainText("The two models are identical.", {
    timeout: 20_000,
  });
});

test("at phone width one side shows at a time", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await openPair(page);
  await expect(node(left(page), "Conv").first()).toBeVisible();
  await expect(node(right(page), "CONV_2D").first()).toBeHidden();
  await page.getByRole("button", { name: "right sample.tflite" }).click();
  await expect(node(right(page), "CONV_2D").first()).toBeVisible();
  await expect(node(left(page), "Conv").first()).toBeHidden();
});
