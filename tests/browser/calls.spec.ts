// Calls take effect in order, and a model stays until the next has opened.
import type { Page } from "@playwright/test";
import { expect, test } from "./fixtures.ts";
import { branching, chain, custom, diamond, file, split } from "./models.ts";
import {
  BARE,
  button,
  chooseFiles,
  drop,
  embed,
  fact,
  fromMenu,
  node,
  nodes,
  openPage,
  painted,
  panel,
  publish,
  selected,
  viewer,
  withViewer,
} from "./user.ts";

const query = (page: Page) => decodeURIComponent(new URL(page.url()).search.slice(1));
const missingFiles = (page: Page) => withViewer(page, ({ model }) => model?.missingFiles);

test("select() waits for the model and for earlier calls", async ({ page, site }) => {
  await embed(page, site, BARE);
  const outcome = await withViewer(
    page,
    async (element, url) => {
      const names: unknown[] = [];
      element.addEventListener("select", ({ detail }) => names.push(detail.selection?.name));
      element.src = url;
      const found = await Promise.all(["stem", "left", "nope"].map((name) => element.select(name)));
      return { found, names, node: element.node };
    },
    publish(site),
  );
  expect(outcome).toEqual({ found: [true, true, false], names: ["stem", "left"], node: "left" });
  await expect(selected(page)).toContainText("Sigmoid");
});

test("export() takes the theme and the graph that were set just before it", async ({
  page,
  site,
}) => {
  await embed(
    page,
    site,
    `<netloupe-viewer src="${publish(site, branching())}"></netloupe-viewer>`,
  );
  const [first, second] = await withViewer(page, (element) => {
    const picture = async () => (await element.export("svg")).text();
    Object.assign(element, { theme: "dark", graph: "yes" });
    const first = picture();
    Object.assign(element, { theme: "light", graph: "no" });
    return Promise.all([first, picture()]);
  });
  expect(first).toMatch(/class="netloupe-dark".*>Exp</s);
  expect(second).toMatch(/class="netloupe-light".*>Neg</s);
});

test("fit() fits the layout that was asked for just before it", async ({ page, site }) => {
  await embed(page, site, `<netloupe-viewer src="${publish(site, chain(12))}"></netloupe-viewer>`);
  await painted(page);
  await withViewer(page, (element) => {
    Object.assign(element, { direction: "horizontal", show: "names shapes" });
    return element.fit();
  });
  await expect(page.locator('[data-node="0"]')).toBeInViewport({ ratio: 1 });
  await expect(page.locator('[data-node="12"]')).toBeInViewport({ ratio: 1 });
});

test("named bytes find their companions, and can be closed", async ({ page, site }) => {
  await embed(page, site, BARE);
  const log = await withViewer(
    page,
    async (element, files) => {
      const log: unknown[] = [];
      element.addEventListener("select", ({ detail }) => log.push(detail.selection?.name ?? null));
      const named = files.map(({ name, bytes }) => ({ name, bytes: new Uint8Array(bytes) }));
      for (let round = 0; round < 2; round++) {
        log.push((await element.open(named)).missingFiles);
        await element.select("add");
      }
      log.push(await element.open("http://").catch((error) => error.message));
      element.close();
      return [...log, element.model];
    },
    Object.values(split()).map(({ name, buffer }) => ({ name, bytes: [...buffer] })),
  );
  expect(log).toEqual([[], "add", null, [], "add", "“http://” is not a URL.", null, null]);
  await expect(page.getByText("Drop a model here.")).toBeVisible();
  await expect.poll(() => page.workers().length).toBe(0);
});

test("a wrong drop or URL leaves the model, its place and its link", async ({ page, site }) => {
  publish(site);
  await page.goto("/?url=diamond.onnx&node=act");
  await painted(page);
  await drop(page, file("notes.txt", Buffer.from("no model")));
  await expect(page.getByRole("alert")).toContainText("notes.txt");
  await withViewer(page, (element) => element.setAttribute("src", "absent.onnx"));
  await expect(page.getByRole("alert")).toContainText("404");
  await expect(selected(page)).toContainText("Relu");
  expect(query(page)).toBe("url=diamond.onnx&node=act");
  await button(page, "Dismiss").click();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect.poll(() => page.workers().length).toBe(1);
});

test("Open URL works again after Cancel", async ({ page, site }) => {
  const url = site.route("/slow.onnx", () => {});
  await page.goto("/");
  await page.getByLabel("Model URL").fill(url);
  await button(page, "Open URL").click();
  await button(page, "Cancel").click();
  site.put("/slow.onnx", diamond().buffer);
  await button(page, "Open URL").click();
  await expect(nodes(page)).toHaveCount(5);
});

for (const rest of ["node=act&groups=none&companion=other.bin", "node=act&metadata=dead.json"]) {
  test(`the next model inherits nothing of the link ${rest}`, async ({ page, site }) => {
    publish(site);
    await page.goto(`/?url=diamond.onnx&${rest}`);
    await expect(page.locator(".floating, [role=alert]")).toBeAttached();
    await drop(page, branching());
    await expect(node(page, "If")).toBeVisible();
    await expect(page).toHaveURL("/");
    await expect(page.locator(".notice:visible")).toHaveCount(0);
  });
}

test("what the page wrote stays for its next model, and what the reader did does not", async ({
  page,
  site,
}) => {
  await embed(
    page,
    site,
    `<netloupe-viewer src="${publish(site)}" groups="none"></netloupe-viewer>`,
  );
  await node(page, "Relu").click();
  await button(page, "View").click();
  await button(page, "Fold").click();
  await withViewer(
    page,
    (element, url) => element.setAttribute("src", url),
    publish(site, chain(3)),
  );
  await expect(node(page, "Add")).toBeVisible();
  expect(await withViewer(page, ({ groups, node }) => [groups, node])).toEqual(["none", ""]);
});

test("input sizes are in the link, and a refusal goes once it is corrected", async ({
  page,
  site,
}) => {
  publish(site, diamond({ size: "side" }));
  await page.goto("/?url=diamond.onnx");
  await page.getByText("Set size").click();
  const field = page.getByLabel("Size of image");
  await field.fill("1, 3");
  await field.press("Enter");
  await expect(page.locator(".notice:visible")).toContainText("image");
  await field.fill("1, 3, 20, 20");
  await field.press("Enter");
  await expect.poll(() => query(page)).toBe("url=diamond.onnx&input=image=1,3,20,20");
  await expect(page.locator(".notice:visible")).toHaveCount(0);
  await page.reload();
  await expect(page.locator(".nl-label").getByText("1×4×20×20").first()).toBeVisible();
  await page.goBack();
  await expect(page.locator(".nl-label").getByText("1×4×20×20")).toHaveCount(0);
});

test("a companion that is added by URL is in the link", async ({ page, site }) => {
  const { graph, data } = split();
  publish(site, graph);
  const url = site.put("/elsewhere/split.data", data.buffer);
  await page.goto("/?url=split.onnx&node=add");
  await button(page, "Menu").click();
  await page.getByRole("group", { name: "Menu" }).getByLabel("Model URL").fill(url);
  await page.keyboard.press("Enter");
  await expect.poll(() => query(page)).toBe(`url=split.onnx&companion=${url}&node=add`);
  expect(await missingFiles(page)).toEqual([]);
});

test("weights count under the name that a browser gave their copy, and in any order", async ({
  page,
}) => {
  const { graph, data } = split();
  const copy = { ...data, name: "split (1).data" };
  const ways = [
    () => drop(page, copy),
    () =>
      chooseFiles(page, () => fromMenu(page, "Add companion file…"), { ...data, name: "w.bin" }),
    () => drop(page, graph, copy),
  ];
  for (const add of ways) {
    await openPage(page, graph);
    await add();
    await expect.poll(() => missingFiles(page)).toEqual([]);
  }
  await page.goto("/");
  await drop(page, data);
  await expect(page.getByRole("alert")).toContainText("split.data");
  await drop(page, graph);
  await painted(page);
  await withViewer(page, (element) => element.select({ value: "bias" }));
  await expect(fact(panel(page, "Tensor"), "Maximum")).toHaveText("2.5");
});

test("a dropped operator table is added to the model", async ({ page }) => {
  await openPage(page, custom("warp"));
  await withViewer(page, (element) => element.select("warp"));
  const table = JSON.stringify([{ name: "Warp", description: "Bends its input." }]);
  await drop(page, file("mine.json", Buffer.from(table)));
  await expect(panel(page, "Node")).toContainText("Bends its input.");
});

test("a link to a node never paints the opening view", async ({ page, site }) => {
  await embed(page, site, BARE);
  const sawFirstNode = await withViewer(
    page,
    async (element, src) => {
      const root = element.shadowRoot as ShadowRoot;
      let seen = false;
      const look = () => {
        seen ||= root.querySelector('[data-node="0"]') !== null;
      };
      new MutationObserver(look).observe(root, { subtree: true, childList: true });
      Object.assign(element, { src, node: "/block15/relu0" });
      await new Promise((loaded) => element.addEventListener("load", loaded));
      return seen;
    },
    publish(site, chain(300)),
  );
  expect(sawFirstNode).toBe(false);
  await expect(selected(page)).toBeInViewport();
  await expect(viewer(page)).toHaveAttribute("node", "/block15/relu0");
});
