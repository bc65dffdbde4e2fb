import { profileSample, residualBlock } from "../support/residual-block.ts";
import { expect, test } from "./fixtures.ts";
import { chain, file } from "./models.ts";
import {
  button,
  drop,
  embed,
  fact,
  node,
  openPage,
  painted,
  panel,
  publish,
  selected,
  viewer,
} from "./user.ts";

const model = file("block.onnx", residualBlock());
const profile = (name: string) => file(name, profileSample(name));

test("a dropped profile colours the graph, ranks its layers and can be removed", async ({
  page,
}) => {
  await openPage(page, model);
  await drop(page, profile("eval_perf.txt"));
  const details = panel(page, "Profile");
  await expect(fact(details, "Time per run")).toHaveText("1.1 ms");
  await expect(details).toContainText(/pool.*900 µs.*conv1.*120 µs.*Not placed.*InputOperator:x/s);
  await expect(node(page, "GlobalAveragePool")).toContainText("900 µs");
  await button(details, "pool").click();
  await expect(selected(page)).toContainText("GlobalAveragePool");
  await details.getByRole("combobox", { name: "Colour by" }).selectOption("Ran on");
  await expect(node(page, "GlobalAveragePool")).toContainText("CPU");

  await drop(page, profile("benchmark_model.log"));
  await expect(page.getByText(/profile of another model/)).toBeVisible();
  await expect(details).toContainText("eval_perf.txt");
  await drop(page, profile("error_analysis.txt"));
  await expect(details).toContainText(/relu2.*0.5.*relu1.*0.75/s);

  await button(details, "Remove").click();
  await expect(button(page, "Profile")).toBeHidden();
  await expect(node(page, "GlobalAveragePool")).toBeVisible();
});

test("open groups stay open when a profile is dropped", async ({ page, site }) => {
  await page.goto(`/?url=${publish(site, chain(40))}&groups=all&node=/block2/relu3`);
  await expect(selected(page)).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.locator(".nl-frame")).toHaveCount(2);
  await drop(page, file("times.csv", Buffer.from("name,time (ms)\n/block2/relu3,7\n")));
  await expect(panel(page, "Profile")).toContainText("times.csv");
  await expect(page.locator(".nl-frame")).toHaveCount(2);
  await expect(node(page, "Relu").filter({ hasText: "7 ms" })).toBeInViewport();
});

test("the profile attribute comes and goes", async ({ page, site }) => {
  site.put("/block.onnx", model.buffer);
  site.put("/trace.json", profileSample("trace.json"));
  await embed(page, site, '<netloupe-viewer src="block.onnx" profile="trace.json">');
  await painted(page);
  await expect(node(page, "43 µs")).toContainText("Conv");
  await viewer(page).evaluate((element) => element.removeAttribute("profile"));
  await expect(node(page, "µs")).toHaveCount(0);
});
