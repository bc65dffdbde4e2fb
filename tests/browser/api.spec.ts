// The element's attributes, methods and events, as a page's script uses them.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "./fixtures.ts";
import { branching, chain, custom, diamond, split } from "./models.ts";
import { distFolder } from "./server.ts";
import {
  BARE,
  box,
  button,
  embed,
  frame,
  node,
  nodes,
  painted,
  panel,
  publish,
  selected,
  viewer,
  withViewer,
} from "./user.ts";

test("properties reflect attributes, with defaults for unknown keywords", async ({
  page,
  site,
}) => {
  await embed(page, site, '<netloupe-viewer theme="DARK" direction="aslant"></netloupe-viewer>');
  const read = await withViewer(page, (element) => {
    element.groups = "none";
    const { theme, direction, show, loading, src, model } = element;
    return [theme, direction, show, loading, src, model, element.getAttribute("groups")];
  });
  expect(read).toEqual(["dark", "vertical", "weights shapes", "lazy", "", null, "none"]);
});

test("properties that were set before the element was defined still count", async ({
  page,
  site,
}) => {
  const early = `<script>Object.assign(document.querySelector("netloupe-viewer"), { src: "${publish(site)}", node: "act" })</script>`;
  await embed(page, site, BARE + early);
  await expect(selected(page)).toContainText("Relu");
});

test("a src that is assigned to itself before the definition survives", async ({ page, site }) => {
  const script =
    "<script>for (const each of document.querySelectorAll('body [src]')) each.src = each.src</script>";
  await embed(page, site, `<netloupe-viewer src="${publish(site)}"></netloupe-viewer>${script}`);
  await expect(nodes(page)).toHaveCount(5);
});

for (const ending of ["removed", "given another model"]) {
  test(`pending calls settle when the element is ${ending}`, async ({ page, site }) => {
    await embed(page, site, `<netloupe-viewer src="${publish(site)}"></netloupe-viewer>`);
    await painted(page);
    const outcomes = await withViewer(
      page,
      (element, next) => {
        const exports = (["svg", "png", "json", "csv"] as const).map((format) =>
          element.export(format).then(
            (blob) => blob.type,
            (error) => error.name,
          ),
        );
        const selection = element.select("act");
        if (next) void element.open(next);
        else element.remove();
        return Promise.all([selection, ...exports]);
      },
      ending === "removed" ? "" : site.put("/next.onnx", branching().buffer),
    );
    const inOrder = [true, "image/svg+xml", "image/png", "application/json", "text/csv"];
    expect(outcomes).toEqual(
      ending === "removed" ? [false, ...Array(4).fill("AbortError")] : inOrder,
    );
  });
}

test("open() takes bytes, a Blob and a URL, and fires load once painted", async ({
  page,
  site,
}) => {
  await embed(page, site, BARE);
  const log = await withViewer(
    page,
    async (element, url) => {
      const log: unknown[] = [];
      element.addEventListener(
        "progress",
        ({ detail }) => detail.phase === "read" && log.push("read"),
      );
      element.addEventListener("load", () =>
        log.push(element.shadowRoot?.querySelectorAll("[data-node]").length),
      );
      element.addEventListener("error", ({ detail }) => log.push(/empty/.test(detail.message)));
      const bytes = await (await fetch(url)).arrayBuffer();
      for (const source of [bytes, new Blob([bytes]), url])
        log.push((await element.open(source)).format);
      await element.open(new Uint8Array()).catch(() => log.push("rejected"));
      return log;
    },
    publish(site),
  );
  const once = ["read", 5, "onnx"];
  expect(log).toEqual([...once, ...once, ...once, "read", true, "rejected"]);
});

test("companions and metadata come from their attributes", async ({ page, site }) => {
  const { graph, data } = split();
  site.put("/elsewhere/split.data", data.buffer);
  site.put("/mine.json", JSON.stringify([{ name: "Warp", description: "Bends its input." }]));
  await embed(
    page,
    site,
    `<netloupe-viewer src="${publish(site, graph)}" companions="elsewhere/split.data" value="bias"></netloupe-viewer>
     <netloupe-viewer src="${publish(site, custom("warp"))}" metadata="mine.json" node="#0"></netloupe-viewer>`,
  );
  await expect(panel(page, "Tensor").locator(".grid td")).toHaveText(["1.5", "2.5"]);
  await expect(panel(page, "Node")).toContainText("Bends its input.");
});

test("select() and clicks fire select, and show in the attributes", async ({ page, site }) => {
  await embed(
    page,
    site,
    `<netloupe-viewer src="${publish(site, branching())}"></netloupe-viewer>`,
  );
  await painted(page);
  await withViewer(page, (element) =>
    element.addEventListener("select", ({ detail }) => {
      document.title = JSON.stringify(detail.selection);
    }),
  );
  await node(page, "If").getByText("If", { exact: true }).click();
  await expect(page).toHaveTitle(
    JSON.stringify({ graph: 0, kind: "node", id: 0, name: "choose", type: "If" }),
  );
  await expect(viewer(page)).toHaveAttribute("node", "choose");
  expect(await withViewer(page, (element) => element.select({ graph: "no", node: "in_no" }))).toBe(
    true,
  );
  await expect(selected(page)).toContainText("Neg");
  await expect(page).toHaveTitle(/"name":"in_no"/);
  expect(await withViewer(page, (element) => element.select("#7"))).toBe(false);
  await expect(selected(page)).toContainText("Neg");
  await withViewer(page, (element) => element.select(null));
  await expect(page).toHaveTitle("null");
});

test("fit() shows the whole graph, and export() gives a Blob", async ({ page, site }) => {
  await embed(
    page,
    site,
    `<netloupe-viewer src="${publish(site, chain(16))}" chrome="none"></netloupe-viewer>`,
  );
  await painted(page);
  await expect(node(page, "Add")).not.toBeInViewport();
  await withViewer(page, (element) => element.fit());
  await expect(page.locator('[data-node="16"]')).toBeInViewport();
  await expect(page.getByRole("button")).toHaveCount(0);
  const exported = await withViewer(page, async (element) => {
    const blob = await element.export("svg");
    return [blob.type, (await blob.text()).includes("Add")];
  });
  expect(exported).toEqual(["image/svg+xml", true]);
});

test("children show until the graph is painted, and stay if it can't be", async ({
  page,
  site,
}) => {
  let answer = () => {};
  site.route("/late.onnx", (_request, response) => {
    answer = () => response.end(diamond().buffer);
  });
  await embed(
    page,
    site,
    '<netloupe-viewer src="late.onnx"><p>A still picture</p></netloupe-viewer>',
  );
  await expect.poll(() => site.requests).toContain("/late.onnx");
  await expect(page.getByText("A still picture")).toBeVisible();
  answer();
  await expect(nodes(page)).toHaveCount(5);
  await expect(page.getByText("A still picture")).toBeHidden();
  await withViewer(page, (element) => element.close());
  await withViewer(page, (element) => element.setAttribute("src", "absent.onnx"));
  await expect(page.getByRole("alert")).toContainText("404");
  await expect(page.getByText("A still picture")).toBeVisible();
});

test("a page colours and annotates nodes, with a legend", async ({ page, site }) => {
  await embed(page, site, `<netloupe-viewer src="${publish(site)}" node="stem"></netloupe-viewer>`);
  await withViewer(page, (element) => {
    element.annotations = {
      title: "Latency",
      unit: "ms",
      nodes: { stem: { value: 1.5 }, act: { color: "crimson", note: "on the CPU" } },
      legend: [{ color: "crimson", label: "Falls back" }],
    };
  });
  await expect(node(page, "Conv")).toContainText("1.5");
  await expect(node(page, "Relu")).toContainText("on the CPU");
  await expect(page.getByText("Falls back")).toBeVisible();
  await expect(panel(page, "Node")).toContainText("1.5 ms");
});

test("CSS properties set the colours and the panels' font", async ({ page, site }) => {
  const style = "--netloupe-surface: rgb(255, 250, 240); --netloupe-font: serif; height: 350px";
  await embed(
    page,
    site,
    `<netloupe-viewer src="${publish(site)}" node="act" chrome="minimal" style="${style}"></netloupe-viewer>`,
  );
  await expect(page.locator(".panel")).toHaveCSS("background-color", "rgb(255, 250, 240)");
  await expect(panel(page, "Node")).toHaveCSS("font-family", "serif");
  await expect(button(page, "Fit the graph")).toBeVisible();
  await expect(button(page, "Menu")).toHaveCount(0);
  expect((await box(frame(page))).height).toBe(350);
});

test("importing the widget on a server does no harm", () => {
  const script = `const before = Object.keys(globalThis);
    await import(${JSON.stringify(pathToFileURL(join(distFolder, "netloupe.js")))});
    const added = Object.keys(globalThis).filter((key) => !before.includes(key));
    console.log(JSON.stringify(added.filter((key) => !key.startsWith("lit"))));`;
  expect(execFileSync(process.execPath, ["--input-type=module", "-e", script]).toString()).toBe(
    "[]\n",
  );
});
