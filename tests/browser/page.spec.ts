// The static page: ways in, bad input, links and preferences.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { expect, test } from "./fixtures.ts";
import { branching, chain, custom, diamond, file, split } from "./models.ts";
import { distFolder } from "./server.ts";
import {
  button,
  chooseFiles,
  drop,
  fact,
  frame,
  fromMenu,
  node,
  nodes,
  openPage,
  painted,
  panel,
  pick,
  publish,
  selected,
  viewer,
} from "./user.ts";

test("starts the core at once, offers a sample, and asks nothing of other hosts", async ({
  page,
  site,
}) => {
  const origins = new Set<string>();
  page.context().on("request", (request) => origins.add(new URL(request.url()).origin));
  await page.goto("/");
  await expect.poll(() => site.requests).toContain("/netloupe.wasm");
  await page.getByRole("link", { name: "Try the sample" }).click();
  await expect(node(page, "Conv").first()).toBeVisible();
  await expect(page).toHaveTitle("sample.onnx · netloupe");
  expect([...origins]).toEqual([site.origin]);
  await page.goBack();
  await expect(page.getByRole("link", { name: "Try the sample" })).toBeVisible();
});

test("opens a pasted URL, and forgets it when a file is dropped", async ({ page, site }) => {
  await page.goto("/");
  await page.getByLabel("Model URL").fill(publish(site));
  await page.keyboard.press("Enter");
  await expect(nodes(page)).toHaveCount(5);
  await expect(page).toHaveURL(/url=.*diamond.onnx/);

  await drop(page, file("model.onnx.gz", gzipSync(branching().buffer)));
  await expect(node(page, "If")).toBeVisible();
  await expect(page).toHaveURL("/");
});

async function dropFromDisk(page: Page, path: string) {
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await devtools.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
  }
}

for (const way of ["chosen", "dropped"]) {
  test(`opens a ${way} folder, and finds the companion in it`, async ({ page }, info) => {
    const folder = info.outputPath("model");
    mkdirSync(folder, { recursive: true });
    for (const { name, buffer } of Object.values(split())) {
      writeFileSync(join(folder, name), buffer);
    }
    await openPage(page);
    if (way === "dropped") await dropFromDisk(page, folder);
    else await chooseFiles(page, () => fromMenu(page, "Open folder…"), folder);
    await node(page, "Add").getByText("Add").click();
    await button(page, "bias").click();
    await expect(fact(panel(page, "Tensor"), "Mean")).toHaveText("2");
  });
}

test("takes a missing companion afterwards", async ({ page }) => {
  const { graph, data } = split();
  await openPage(page, graph);
  await expect(panel(page, "Model")).toContainText("The weights are in split.data");
  await chooseFiles(page, () => button(page, "Add missing file…").click(), data);
  await expect(panel(page, "Model")).not.toContainText("split.data");
  await node(page, "Add").getByText("Add").click();
  await button(page, "bias").click();
  await expect(fact(panel(page, "Tensor"), "Maximum")).toHaveText("2.5");
});

test("takes an operator table afterwards, and keeps the model if the table is bad", async ({
  page,
}) => {
  const add = (json: string) =>
    chooseFiles(
      page,
      () => fromMenu(page, "Add operator table…"),
      file("mine.json", Buffer.from(json)),
    );
  await openPage(page, custom("warp"));
  await node(page, "Warp").getByText("Warp", { exact: true }).click();
  await expect(viewer(page)).toHaveAttribute("node", "warp");
  await add("[{");
  await expect(page.getByRole("alert")).toContainText("mine.json");
  await expect(selected(page)).toContainText("Warp");
  await add(JSON.stringify([{ name: "Warp", description: "Bends its input." }]));
  await expect(panel(page, "Node")).toContainText("Bends its input.");
});

test("names a bad file, and then opens a good one", async ({ page }) => {
  await page.goto("/");
  await pick(page, file("cut.onnx", diamond().buffer.subarray(0, 100)));
  await expect(page.getByRole("alert")).toContainText("cut.onnx");
  await chooseFiles(page, () => button(page, "Open another…").click(), diamond());
  await expect(nodes(page)).toHaveCount(5);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("shows a download's progress, and cancels it", async ({ page, site }) => {
  const url = site.route("/slow.onnx", (_request, response) => {
    response.writeHead(200, { "Content-Length": 4096 }).write(Buffer.alloc(1024));
  });
  await page.goto(`/?url=${url}`);
  await expect(page.locator(".state")).toContainText(/Downloading slow.onnx\s+1 KiB of 4 KiB/);
  await button(page, "Cancel").click();
  await expect(page.getByText("Opening was cancelled.")).toBeVisible();
  site.put("/slow.onnx", diamond().buffer);
  await button(page, "Try again").click();
  await expect(nodes(page)).toHaveCount(5);
});

test("says when the core stops, and opens the next file", async ({ page }) => {
  await openPage(page);
  await page.workers()[0]?.evaluate(() => {
    setTimeout(() => {
      throw new WebAssembly.RuntimeError("unreachable");
    });
  });
  await expect(page.getByRole("alert")).toContainText("unreachable");
  await pick(page, branching());
  await expect(node(page, "If")).toBeVisible();
});

test("keeps the graph and the selection in the address, for links and Back", async ({
  page,
  site,
}) => {
  await page.goto(`/?url=${publish(site, branching())}&node=choose`);
  await expect(selected(page)).toContainText("If");
  await button(panel(page, "Node"), "yes").click();
  await expect(page).toHaveURL(/graph=yes$/);
  await node(page, "Exp").click();
  await expect(page).toHaveURL(/graph=yes&node=in_yes$/);

  await page.reload();
  await expect(selected(page)).toContainText("Exp");
  await page.goBack();
  await expect(selected(page)).toHaveCount(0);
  await page.goBack();
  await expect(selected(page)).toContainText("If");
  await page.goForward();
  await expect(node(page, "Exp")).toBeVisible();
});

test("a link to a node that is gone says so, and shows the graph", async ({ page, site }) => {
  await page.goto(`/?url=${publish(site)}&node=gone`);
  await expect(page.getByText("The graph has no node “gone”.")).toBeVisible();
  await expect(nodes(page)).toHaveCount(5);
});

test("a large graph opens folded, unless the address or the control says not to", async ({
  page,
  site,
}) => {
  await page.goto(`/?url=${publish(site, chain(1200))}`);
  await expect(page.locator("[data-group]").first()).toBeVisible();
  await button(page, "Unfold all").click();
  await expect(page.locator("[data-group]")).toHaveCount(0);
  await expect(page).toHaveURL(/groups=none/);
  await page.reload();
  await expect(node(page, "Relu").first()).toBeVisible();
  await expect(page.locator("[data-group]")).toHaveCount(0);
});

test("remembers preferences, and keeps the keys that it doesn't know", async ({ page }) => {
  const stored = () => page.evaluate(() => JSON.parse(localStorage["netloupe.preferences"]));
  await page.goto("/");
  await page.evaluate(() => localStorage.setItem("netloupe.preferences", '{"later":1,"wheel":7}'));
  await openPage(page);
  await button(page, "View").click();
  await button(page, "Dark").click();
  await button(page, "Zooms").click();
  await page.getByLabel("Names").check();
  await expect
    .poll(stored)
    .toEqual({ later: 1, theme: "dark", wheel: "zoom", show: "weights names shapes" });
  await openPage(page);
  await expect(frame(page)).toHaveClass(/dark/);
  await expect(node(page, "Mul")).toContainText("merge");
});

test("works when the stored preferences are damaged", async ({ page }) => {
  await page.addInitScript(() => localStorage.setItem("netloupe.preferences", "{oops"));
  await page.goto("/?url=sample.onnx");
  await painted(page);
});

test("opened from disk, it says how to serve it", async ({ page }) => {
  await page.goto(pathToFileURL(join(distFolder, "index.html")).href);
  await expect(page.getByText("python3 -m http.server")).toBeVisible();
  await expect(page.getByText("Open model…")).toBeHidden();
});
