import { test as base, expect } from "@playwright/test";
import { type Site, serve } from "../browser/server.ts";
import { customModel, customTable, denseModel, dist, splitData, splitModel } from "./model.ts";

const test = base.extend<{ site: Site }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
  site: async ({}, use) => {
    const site = await serve({ "/": dist });
    site.put("/dense.onnx", denseModel());
    site.put("/split.onnx", splitModel);
    site.put("/elsewhere/weights.data", splitData);
    site.put("/custom.onnx", customModel);
    site.put("/table.json", customTable);
    await use(site);
    await site.close();
  },
});

/** The page keeps the viewer's events in `seen`. */
function embedding(site: Site, attributes: string) {
  return site.put(
    "/docs.html",
    `<!doctype html><script type="module" src="/netloupe.js"></script>
     <netloupe-viewer ${attributes}></netloupe-viewer>
     <script>
       window.viewer = document.querySelector("netloupe-viewer");
       window.seen = {};
       for (const type of ["load", "error", "progress", "select"]) {
         viewer.addEventListener(type, (event) => { seen[type] = event.detail; });
       }
     </script>`,
  );
}

test("the element's attributes, methods and events", async ({ page, site }) => {
  const attributes = {
    src: "dense.onnx",
    graph: "main",
    node: "act",
    theme: "dark",
    direction: "horizontal",
    show: "names shapes",
    groups: "none",
    wheel: "zoom",
    chrome: "minimal",
    loading: "eager",
  };
  const text = Object.entries(attributes).map(([name, value]) => `${name}="${value}"`);
  await page.goto(embedding(site, `${text.join(" ")} standalone`));
  await page.waitForFunction("seen.load && seen.select");
  expect(await page.evaluate("seen")).toMatchObject({
    load: { model: { name: "dense.onnx", format: "onnx", warnings: [], missingFiles: [] } },
    progress: { phase: expect.stringMatching(/download|read/), loaded: expect.any(Number) },
    select: { selection: { kind: "node", graph: 0, id: 1, name: "act", type: "Relu" } },
  });
  for (const [name, value] of Object.entries({ ...attributes, standalone: true })) {
    expect(await page.evaluate(`viewer.${name}`), name).toBe(value);
  }

  expect(await page.evaluate('viewer.select("dense")')).toBe(true);
  await expect(page.locator("netloupe-viewer")).toHaveAttribute("node", "dense");
  expect(await page.evaluate('viewer.select({ graph: "#0", value: "w" })')).toBe(true);
  await expect(page.locator("netloupe-viewer")).toHaveAttribute("value", "w");
  expect(await page.evaluate('viewer.select("nope")')).toBe(false);
  await page.evaluate("viewer.select(null).then(() => viewer.fit())");
  expect(await page.evaluate("seen.select")).toEqual({ selection: null });

  await page.evaluate('viewer.annotations = { nodes: { act: { color: "red", note: "slow" } } }');
  await expect(page.getByText("slow")).toBeVisible();
  const exported = (format: string) =>
    page.evaluate(`viewer.export("${format}").then((blob) => blob.text())`);
  expect(await exported("svg")).toMatch(/^<svg .*slow/s);
  expect(await exported("png")).toContain("PNG");
  expect(await exported("json")).toContain('"missing_files"');
  expect(await exported("csv")).toContain("dense,MatMul");

  await page.evaluate('viewer.removeAttribute("src")');
  await page.waitForFunction("viewer.model === null");
});

test("open() takes URLs, files and bytes, and reports a failure", async ({ page, site }) => {
  await page.goto(embedding(site, ""));
  const open = (code: string) => page.evaluate(`(async () => viewer.open(${code}))()`);
  const bytes = (url: string) => `await (await fetch("${url}")).arrayBuffer()`;
  expect(await open(bytes("dense.onnx"))).toMatchObject({ graphs: [{ nodes: 2 }] });
  expect(await open('"custom.onnx", { metadata: ["table.json"] }')).toMatchObject({ warnings: [] });
  const graph = `new File([${bytes("split.onnx")}], "split.onnx")`;
  expect(await open(graph)).toMatchObject({ missingFiles: ["weights.data"] });
  const data = `new File([${bytes("elsewhere/weights.data")}], "weights.data")`;
  expect(await open(data)).toMatchObject({ name: "split.onnx", missingFiles: [] });
  await expect(open('new Blob(["no model"])')).rejects.toThrow();
  expect(await page.evaluate("seen.error.message")).toMatch(/model/);
});

test("CSS properties reach inside", async ({ page, site }) => {
  const colors = ["background", "surface", "text", "edge", "terminal", "layer", "activation"];
  const style = colors.map((name, index) => `--netloupe-${name}: rgb(${index}, 2, 3)`);
  style.push("--netloupe-radius: 13px", "--netloupe-font: cursive");
  await page.goto(embedding(site, `src="dense.onnx" style="${style.join("; ")}"`));
  await page.waitForFunction("seen.load");
  const used = await page.locator("netloupe-viewer *").evaluateAll((elements) =>
    elements.flatMap((element) => {
      const css = getComputedStyle(element);
      return [
        css.color,
        css.backgroundColor,
        css.fill,
        css.stroke,
        css.borderRadius,
        css.fontFamily,
      ];
    }),
  );
  const wanted = [...colors.map((_, index) => `rgb(${index}, 2, 3)`), "13px", "cursive"];
  expect([...new Set(used)]).toEqual(expect.arrayContaining(wanted));
});

test("links of version 1 open", async ({ page, site }) => {
  const viewer = page.locator("netloupe-viewer");
  const model = () => viewer.evaluate((element) => element.model);

  await page.goto(`${site.origin}/?url=dense.onnx&graph=main&node=act&groups=none`);
  await expect(page.locator("[data-node].selected")).toContainText("Relu");
  await expect(viewer).toHaveAttribute("groups", "none");

  await page.goto(`${site.origin}/?url=split.onnx&companion=elsewhere/weights.data&value=bias`);
  await expect(page.getByText("2.5", { exact: true }).first()).toBeVisible();
  expect(await model()).toMatchObject({ missingFiles: [] });

  await page.goto(`${site.origin}/?url=custom.onnx&metadata=table.json&node=%230`);
  await expect(page.getByText("Our own convolution.")).toBeVisible();
});

test("preferences of version 1 apply, and are kept", async ({ page, site }) => {
  const preferences = { theme: "dark", direction: "horizontal", show: "names", wheel: "zoom" };
  await page.goto(site.origin);
  await page.evaluate((stored) => {
    localStorage.setItem("netloupe.preferences", JSON.stringify(stored));
  }, preferences);
  await page.goto(`${site.origin}/?url=dense.onnx`);
  await expect(page.locator("[data-node]").first()).toContainText("dense");
  for (const [name, value] of Object.entries(preferences)) {
    await expect(page.locator("netloupe-viewer")).toHaveAttribute(name, value);
  }
  const kept = await page.evaluate(() => JSON.parse(localStorage["netloupe.preferences"]));
  expect(kept).toMatchObject(preferences);
});
