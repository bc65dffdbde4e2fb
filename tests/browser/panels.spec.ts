import { expect, sample, test } from "./fixtures.ts";
import { chain, counting, custom, diamond } from "./models.ts";
import { button, downloaded, fact, node, openPage, panel, selected, withViewer } from "./user.ts";

test("the Model panel opens on the inputs and outputs, and takes a size", async ({ page }) => {
  await openPage(page, diamond({ size: "side" }));
  const model = panel(page, "Model");
  await expect(model).toContainText("netloupe-tests");
  await expect(model.locator(".card li").first()).toContainText(/image\s+float32\s+1×3×side×side/);
  await model.getByText("Set size").click();
  await page.getByLabel("Size of image").fill("[1, 3, 32x48]");
  await page.keyboard.press("Enter");
  await expect(model.locator(".card li").last()).toContainText(
    /scores\s+float32\s+1×4×32×48\s+inferred/,
  );
  await expect(page.locator(".canvas-area").getByText("1×4×32×48").first()).toBeVisible();
});

test("the Node and Value panels lead to each other", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await openPage(page);
  await node(page, "Conv").getByText("Conv").click();
  const details = panel(page, "Node");
  await expect(details.getByRole("link", { name: "Documentation" })).toHaveAttribute(
    "href",
    /^https:.*Conv/,
  );
  await expect(fact(details, "pads")).toHaveText(/1, 1, 1, 1/);
  await expect(fact(details, "group")).toBeHidden();
  await details.getByText(/\d defaults/).click();
  await expect(fact(details, "group")).toHaveText("1");
  await expect(fact(details, "W")).toContainText(/stem.weight\s+float32\s+4×3×3×3/);
  await button(details, "Copy stem").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe("stem");

  await button(details, "features").click();
  await button(panel(page, "Value"), "Relu").click();
  await button(details, "activated").click();
  await expect(panel(page, "Value")).toContainText(
    /Producer\s*Relu\s+act\s*Consumers 2\s*Sigmoid\s+left\s*Tanh\s+right/,
  );
  await button(panel(page, "Value"), "Tanh").click();
  await expect(selected(page)).toContainText("Tanh");
});

test("the Tensor panel has statistics, a histogram and slices", async ({ page }) => {
  await openPage(page);
  await node(page, "Conv").getByText("4×3×3×3").click();
  const tensor = panel(page, "Tensor");
  for (const [name, value] of Object.entries({
    Minimum: "0",
    Maximum: "107",
    Mean: "53.5",
    Zeros: "1",
    NaN: "0",
  })) {
    await expect(fact(tensor, name)).toHaveText(value);
  }
  await expect(tensor.getByRole("img", { name: "Histogram from 0 to 107" })).toBeVisible();
  await expect(tensor.getByRole("img", { name: /^4 filters of 3×3/ })).toBeVisible();
  await page.getByLabel("Index on axis 0").fill("2");
  await page.getByLabel("Index on axis 1").fill("1");
  await expect(tensor.locator("tbody th")).toHaveText(["2,1,0", "2,1,1", "2,1,2"]);
  await expect(tensor.locator("tbody tr").first().locator("td")).toHaveText(["63", "64", "65"]);
  await expect(fact(tensor, "Minimum")).toHaveText("63");
  await expect(fact(tensor, "Maximum")).toHaveText("71");
  await expect(tensor.getByRole("img", { name: "3×3." })).toBeVisible();
  const saved = await downloaded(page, () => button(tensor, "Save slice as .npy").click());
  expect(saved.bytes.toString("latin1")).toContain("'shape': (3, 3, )");
  expect(saved.bytes.readFloatLE(saved.bytes.length - 36)).toBe(63);
});

test("the grid reaches the far end of a large tensor with few cells", async ({ page }) => {
  await openPage(page, counting([300_000, 2]));
  await withViewer(page, (element) => element.select({ value: "bias" }));
  const grid = page.getByRole("group", { name: "Elements" });
  // The statistics above it may arrive meanwhile, and move it from under the pointer.
  await expect(async () => {
    await grid.hover();
    await page.mouse.wheel(0, 10_000_000);
    await expect(grid.locator("tbody td").last()).toHaveText("599999", { timeout: 1000 });
  }).toPass();
  await grid.press("ArrowUp");
  await expect(grid.locator("tbody td").last()).toHaveText("599997");
  await expect(grid.locator("tbody tr")).toHaveCount(10);
});

test("quantisation is a formula, and elements can be dequantised by it", async ({ page }) => {
  await openPage(page, sample("tflite/convnet.tflite"));
  await expect(panel(page, "Model").locator(".card")).toContainText(/q = round\(x \/ [\d.]+\)/);
  await node(page, "CONV_2D").first().getByText("filter").click();
  const tensor = panel(page, "Tensor");
  await expect(tensor).toContainText("real = scale[i] × q");
  await tensor.getByText("Scale of each slice").click();
  const scale = Number(await tensor.locator("details td.number").first().innerText());
  const cell = tensor.locator(".grid tbody td").first();
  const raw = Number(await cell.innerText());
  expect(raw).not.toBe(0);
  await button(tensor, "Dequantised").click();
  await expect.poll(async () => Number(await cell.innerText())).toBeCloseTo(raw * scale, 5);
  await expect(fact(tensor, "Mean")).toBeVisible();
  await button(tensor, "Dequantised").click();
  await expect(fact(tensor, "Mean")).toBeVisible();
});

test("the layer table sums, sorts, filters, saves and colours the graph", async ({ page }) => {
  await openPage(page);
  await button(page, "Layers").click();
  const layers = panel(page, "Layers");
  const names = layers.locator("td.name");
  await expect(fact(layers, "Params")).toContainText("108");
  await expect(fact(layers, "MACs")).toContainText((108 * 8 * 8).toLocaleString("en"));
  await button(layers, "Name").click();
  await expect(names).toHaveText(["act", "left", "merge", "right", "stem"]);
  await button(layers, "right").click();
  await expect(selected(page)).toContainText("Tanh");

  await page.getByLabel("Filter layers").fill("op:conv");
  await expect(names).toHaveText(["stem"]);
  const csv = await downloaded(page, () => button(layers, "Save CSV").click());
  expect(csv.bytes.toString()).toMatch(/stem.*108/);
  expect(csv.bytes.toString()).not.toContain("merge");
  await button(layers, "By operator").click();
  await expect(layers.locator("tbody tr")).toHaveText([/Conv\s*1\s*108/]);
  await page.getByRole("combobox", { name: "Colour by" }).selectOption("Multiply-accumulates");
  await expect(node(page, "Conv")).toContainText(/6\.9/);
});

test("long lists come a page at a time", async ({ page }) => {
  await openPage(page, chain(120));
  await button(page, "Layers").click();
  await expect(page.locator("td.name")).toHaveCount(100);
  await button(page, "Next page").click();
  await expect(page.locator("td.name").last()).toHaveText("tail");
  await expect(page.getByText("101–121 of 121")).toBeVisible();
});

test("the weight check passes sound weights, and links a bad one to its node", async ({ page }) => {
  await openPage(page);
  await button(page, "Check").click();
  await expect(panel(page, "Weight check")).toContainText(
    /No problems found\s+Scanned 1 tensor, 432 B/,
  );
  await openPage(page, diamond({ weight: (index) => (index === 50 ? Number.NaN : 1) }));
  await button(page, "Check").click();
  await expect(panel(page, "Weight check")).toContainText(/1 finding.*stem.weight\s+NaN/s);
  await button(page, "Show node").click();
  await expect(selected(page)).toContainText("Conv");
});

test("the weight check can be cancelled, and started again", async ({ page }) => {
  await openPage(page);
  // Cancel is clicked as it appears, since so small a check would be over before a later click.
  await button(page, "Check").evaluate((tab: HTMLElement) => {
    const frame = tab.closest(".frame") as Element;
    const observer = new MutationObserver(() => {
      const cancel = frame.querySelector<HTMLElement>("progress ~ button");
      if (cancel) observer.disconnect();
      cancel?.click();
    });
    observer.observe(frame, { subtree: true, childList: true });
    tab.click();
  });
  await button(page, "Check weights").click();
  await expect(panel(page, "Weight check")).toContainText("No problems found");
});

test("a model's text stays text, in the panels and in download names", async ({ page }) => {
  const name = '../<img src="x">模型\u202e.exe';
  const shown = name.replace("\u202e", "\\u202e");
  await openPage(page, custom(name));
  await node(page, "Warp").getByText("Warp").click();
  await expect(fact(panel(page, "Node"), "Name")).toHaveText(shown);
  await expect(fact(panel(page, "Node"), "note")).toContainText("<img src=");
  await expect(page.locator(".frame img")).toHaveCount(0);
  await button(page, shown).click();
  const saved = await downloaded(page, () => button(page, "Save .npy").click());
  expect(saved.name).toBe("img_src_x_模型_exe.npy");
});
