import { expect, sample, test } from "./fixtures.ts";
import { button, canvas, embed, openPage, panel, viewer, withViewer } from "./user.ts";

const MODEL = "gguf/language_model.gguf";
const row = (page, text: string | RegExp) => page.getByRole("row").filter({ hasText: text });

test("a file of weights is a tree with its repeats stacked, and a treemap", async ({ page }) => {
  await openPage(page, sample(MODEL));
  await expect(row(page, "blk")).toContainText(/×12\s+24 tensors/);
  // 128 weights in 4 blocks of 34 bytes.
  await expect(row(page, "token_embd")).toContainText(/4×32\s+Q8_0\s+128\s+136 bytes\s+8.5/);
  await expect(page.locator(".nl-map p")).toContainText("Q8_0 952 bytes");

  await page.locator('.nl-map [data-value="23"]').click();
  await expect(panel(page, "Tensor")).toContainText("blk.11.attn_q.weight");
  await expect(page.getByRole("row", { selected: true })).toContainText("attn_q.weight");
});

test("the keyboard walks the tree, and a link returns to the tensor", async ({ page }) => {
  await page.goto(`/?url=samples/${MODEL}`);
  await canvas(page).focus();
  for (const key of ["End", "ArrowUp", "ArrowRight", "ArrowDown", "Enter", "ArrowDown", "Enter"]) {
    await page.keyboard.press(key);
  }
  await expect(viewer(page)).toHaveAttribute("value", "blk.1.attn_norm.weight");
  await page.reload();
  await expect(page.getByRole("row", { selected: true })).toContainText("attn_norm.weight");
});

test("Find, Layers, Check and the tokenizer work on it", async ({ page }) => {
  await openPage(page, sample(MODEL));
  await button(page, "Find").click();
  await page.keyboard.type("blk.7.");
  await expect(page.locator(".nl-map .matched")).toHaveCount(2);
  await expect(page.locator("[data-matched]")).toContainText("1 … 11");

  await button(page, "Layers").click();
  await panel(page, "Layers").getByText("token_embd.weight").click();
  await expect(viewer(page)).toHaveAttribute("value", "token_embd.weight");
  await button(page, "Check").click();
  await expect(page.locator(".panel-body")).toContainText("25 tensors");

  await button(page, "Tokenizer").click();
  await expect(page.locator(".template")).toHaveText("<|user|>\n{{ content }}");
  await page.getByLabel("Search the vocabulary").fill("TOKEN1199");
  await expect(page.locator(".tokens tr")).toHaveText(["1199token1199"]);
});

test("the element selects in it, and exports it", async ({ page, site }) => {
  await embed(page, site, `<netloupe-viewer src="/samples/${MODEL}"></netloupe-viewer>`);
  expect(await withViewer(page, (it) => it.select({ value: "blk.9.attn_q.weight" }))).toBe(true);
  await expect(page.getByRole("row", { selected: true })).toBeInViewport();
  const svg = await withViewer(page, async (it) => (await it.export("svg")).text());
  expect(svg).toMatch(/blk ×12.*<title>blk\.9\.attn_q\.weight/s);
  expect(await withViewer(page, async (it) => (await it.export("png")).size)).toBeGreaterThan(5000);
});
