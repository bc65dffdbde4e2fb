// The simplified graph in the viewer. tests/view/ and tests/scene/ cover what decides it.
import { onnxModel } from "../support/onnx.ts";
import { expect, test } from "./fixtures.ts";
import { file } from "./models.ts";
import { box, button, canvas, node, openPage, panel, publish, selected, viewer } from "./user.ts";

/** 30 products, each with a bias. */
function perceptron() {
  const layers = Array.from({ length: 30 }, (_, index) => index);
  const model = onnxModel({
    nodes: layers.flatMap((index) => [
      {
        type: "MatMul",
        name: `fc${index}`,
        inputs: [`v${index}`, `w${index}`],
        outputs: [`u${index}`],
      },
      {
        type: "Add",
        name: `bias${index}`,
        inputs: [`u${index}`, `b${index}`],
        outputs: [`v${index + 1}`],
      },
    ]),
    weights: layers.flatMap((index) => [
      { name: `w${index}`, dims: [2, 2], values: [1, 2, 3, 4] },
      { name: `b${index}`, dims: [2], values: [1, 2] },
    ]),
    inputs: { v0: [1, 2] },
    outputs: ["v30"],
  });
  return file("perceptron.onnx", model);
}

test("says how many nodes are folded, and a click or a key shows them all", async ({ page }) => {
  await openPage(page, perceptron());
  const bias = page.locator('[data-node="1"]');
  await expect(page.getByText("30 nodes folded")).toBeVisible();
  await expect(bias).toHaveCount(0);
  await button(page, "Show all").click();
  await expect(bias).toBeVisible();
  await expect(viewer(page)).toHaveAttribute("simplify", "off");
  await canvas(page).press("x");
  await expect(bias).toHaveCount(0);
});

test("a box lists its nodes, and opens in place", async ({ page }) => {
  await openPage(page, perceptron());
  const first = node(page, "MatMul").first();
  await first.locator(".nl-title").click();
  await expect(panel(page, "Node")).toContainText(/Folded together.*bias0/s);
  const before = await box(first);
  await first.locator(".nl-more").click();
  await expect(page.locator('[data-node="1"]')).toContainText("Add");
  expect(Math.abs((await box(page.locator(".nl-tab"))).y - before.y)).toBeLessThan(8);
  await page.locator(".nl-tab").click();
  await expect(page.locator('[data-node="1"]')).toHaveCount(0);
});

test("a link reaches a folded node, and can turn simplifying off", async ({ page, site }) => {
  const url = publish(site, perceptron());
  await page.goto(`/?url=${url}&node=bias20`);
  await expect(selected(page)).toHaveAttribute("data-node", "41");
  await expect(selected(page)).toBeInViewport();
  await expect(page.getByText("29 nodes folded")).toBeVisible();
  await page.goto(`/?url=${url}&simplify=off`);
  await expect(button(page, "Simplify")).toBeVisible();
});
