// Memory, a target and parts, on the sample whose first layer turns 12 KiB into 4 KiB.
import { readFileSync } from "node:fs";
import { expect, sample, test } from "./fixtures.ts";
import {
  button,
  canvas,
  drop,
  embed,
  fact,
  openPage,
  painted,
  panel,
  selected,
  withViewer,
} from "./user.ts";

const model = sample("onnx/convnet.onnx");
const list = { name: "npu.txt", buffer: Buffer.from("Conv\r\nRelu\r\nAdd int8\r\n") };

test("the Memory panel shows the peak, and its chart leads to each layer", async ({ page }) => {
  await openPage(page, model);
  await button(page, "Memory").click();
  const memory = panel(page, "Memory");
  await expect(fact(memory, "Peak")).toContainText("16,384 bytes");
  await expect(memory).toContainText("Alive at the peak 2");

  await memory.getByRole("slider").press("ArrowRight");
  await expect(selected(page)).toContainText("Relu");
  await expect(memory).toContainText("Alive at this layer 2");
  await button(memory, "Go to the peak").click();
  await expect(selected(page)).toContainText("Conv");

  await memory.getByLabel("Colour the graph by memory").check();
  await expect(page.locator(".nl-legend")).toContainText("Activation memory");
});

test("a dropped list of operators marks what it lacks, until it is removed", async ({ page }) => {
  await openPage(page, model);
  await drop(page, list);
  const target = panel(page, "Target");
  await expect(fact(target, "Supported nodes")).toContainText("6 of 11");
  await expect(fact(target, "Hand-overs")).toContainText("3");
  await expect(target).toContainText("float32, but the list has int8");
  await expect(page.locator('[data-node="5"]')).toContainText("unsupported");

  await button(target, "Remove").click();
  await expect(button(page, "Target")).toBeHidden();
  await expect(page.locator('[data-node="5"]')).not.toContainText("unsupported");
});

test("Shift+click and the key A select several nodes, and Escape lets go", async ({ page }) => {
  await openPage(page, model);
  await page.locator('[data-node="0"]').getByText("Conv").click();
  await page.locator('[data-node="1"]').click({ modifiers: ["Shift"] });
  const part = panel(page, "Part");
  await expect(part).toContainText("2 nodes");
  await expect(fact(part, "Parameters")).toContainText("112");
  await expect(part.locator("code")).toHaveCount(2);

  await canvas(page).press("a");
  await expect(part.locator(".heading strong")).toHaveText("1 node");
  await canvas(page).press("Escape");
  await expect(button(page, "Part")).toBeHidden();
});

test("the element takes a target, and answers for memory and parts", async ({ page, site }) => {
  const src = site.put("/net.onnx", readFileSync(model));
  const target = site.put("/npu.txt", list.buffer);
  await embed(page, site, `<netloupe-viewer src="${src}" target="${target}"></netloupe-viewer>`);
  await painted(page);
  const answers = await withViewer(page, async (element) => {
    const { inputs, outputs } = await element.selectPart({ nodes: ["/block/Add"] });
    const between = await element.selectPart({
      from: [inputs[0]?.name ?? ""],
      to: [outputs[0]?.name ?? ""],
    });
    return {
      peak: (await element.memory()).peakBytes,
      handOvers: (await element.support())?.handOvers,
      between: between.nodes,
      refusal: await element.selectPart({ to: ["nowhere"] }).catch(({ message }) => message),
    };
  });
  expect(answers).toEqual({
    peak: 16384,
    handOvers: 3,
    between: [2, 3, 4, 5],
    refusal: "The graph has no value “nowhere”.",
  });
});
