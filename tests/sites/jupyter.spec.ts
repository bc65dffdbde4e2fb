// The widget in a real JupyterLab.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fact, node, selected, viewer } from "../browser/user.ts";
import { onnxModel } from "../support/onnx.ts";
import { expect, sample, test } from "./fixtures.ts";
import { run, setting, withServer } from "./tools.ts";

const mebibyte = 2 ** 20;

/** 64 MiB of weights, in which w5 is all `fifth` but for a last -1. */
function heavyModel(fifth = 5): Buffer {
  const weights = Array.from({ length: 16 }, (_, index) => {
    const values = new Float32Array(mebibyte).fill(index === 5 ? fifth : index).with(-1, -1);
    return { name: `w${index}`, dims: [values.length], values };
  });
  const nodes = [{ type: "Sum", inputs: weights.map(({ name }) => name), outputs: ["y"] }];
  return onnxModel({ nodes, weights, outputs: ["y"] });
}

const cells = [
  `import netloupe, onnx, pandas
times = pandas.DataFrame({"ms": [3.5, 1.0]}, index=["/stem/Conv", "/residual/Add"])
first = netloupe.show(onnx.load(${JSON.stringify(sample("onnx/sample.onnx"))}), annotations=times["ms"], height=400)
first`,
  `print("selected", first.selection["name"])
first.annotations = {"/stem/Conv": "looks slow"}
first.select("/residual/Add")`,
  `netloupe.show("heavy.onnx", value="w5")`,
  `netloupe.show(${JSON.stringify(sample("tnn/convnet.tnnproto"))})`,
  `netloupe.compare("heavy.onnx", "changed.onnx")`,
];

function writeNotebook(folder: string): void {
  const cell = (source: string) => ({
    cell_type: "code",
    source,
    metadata: {},
    outputs: [],
    execution_count: null,
  });
  const metadata = { kernelspec: { name: "venv", display_name: "Python 3" } };
  const notebook = { cells: cells.map(cell), metadata, nbformat: 4, nbformat_minor: 4 };
  writeFileSync(join(folder, "models.ipynb"), JSON.stringify(notebook));
}

test("the widget shows models from the kernel, and answers it", async ({
  page,
  scratch,
  python,
}) => {
  const folder = join(scratch, "jupyter");
  mkdirSync(folder);
  writeFileSync(join(folder, "heavy.onnx"), heavyModel());
  writeFileSync(join(folder, "changed.onnx"), heavyModel(-5));
  writeNotebook(folder);
  const command = [
    ...[python, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"],
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
  ];
  const prefix = setting("NETLOUPE_SITES_PREFIX");
  const env = {
    HOME: folder,
    JUPYTER_PATH: join(prefix, "share/jupyter"),
    JUPYTER_CONFIG_PATH: join(prefix, "etc/jupyter"),
    JUPYTERLAB_DIR: join(prefix, "share/jupyter/lab"),
  };
  await run(folder, python, ["-m", "ipykernel", "install", "--user", "--name=venv"], env);

  let received = 0;
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => {
      received += payload.length;
    }),
  );
  const runCell = async (index: number) => {
    await page.locator(".jp-CodeCell .jp-InputPrompt").nth(index).click();
    await page.keyboard.press("Control+Enter");
  };
  const useNotebook = async (url: string) => {
    await page.setViewportSize({ width: 1400, height: 3200 });
    await page.goto(url.replace("/lab?", "/lab/tree/models.ipynb?"));
    await expect(page.getByText("| Idle")).toBeVisible({ timeout: 120_000 });

    await runCell(0);
    const first = viewer(page).first();
    await expect(node(first, "3.5").first()).toBeVisible({ timeout: 60_000 });
    await node(first, "3.5")
      .first()
      .click({ position: { x: 10, y: 8 } });
    await expect(selected(first)).toHaveCount(1);
    // JupyterLab's own key for cutting a cell.
    await page.keyboard.press("x");
    await expect(page.locator(".jp-CodeCell")).toHaveCount(cells.length);
    await runCell(1);
    await expect(page.locator(".jp-OutputArea").nth(1)).toContainText("selected /stem/Conv");
    await expect(selected(first)).toContainText("Add");

    const before = received;
    await runCell(2);
    const heavy = viewer(page).nth(1);
    await expect(fact(heavy, "Maximum")).toHaveText("5");
    await expect(fact(heavy, "Minimum")).toHaveText(/^[-−]1$/);
    expect(received - before).toBeGreaterThan(4 * mebibyte);
    expect(received - before).toBeLessThan(20 * mebibyte);

    await runCell(3);
    const withCompanion = viewer(page).nth(2);
    await expect(node(withCompanion, "Conv").first()).toBeVisible();
    const companions = await withCompanion.evaluate((element) => element.model.companions);
    expect(companions).toMatchObject([{ path: "convnet.tnnmodel" }]);

    await runCell(4);
    const verdict = viewer(page).nth(3).locator(".verdict.summary");
    await expect(verdict).toContainText("1 layer changed (weights), worst layer -6 dB", {
      timeout: 90_000,
    });
    await page.screenshot({ path: test.info().outputPath("notebook.png") });
  };
  await withServer(folder, command, useNotebook, env);
});
