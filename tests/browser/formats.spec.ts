import { readdirSync } from "node:fs";
import { expect, sample, test } from "./fixtures.ts";
import { node, nodes, painted, panel, pick } from "./user.ts";

const CONVOLUTIONS = {
  onnx: "Conv",
  tflite: "CONV_2D",
  circle: "CONV_2D",
  mnn: "Convolution",
  tnn: "Convolution",
  rknn: "Conv",
  om: "Conv2D",
  ncnn: "Convolution",
  ort: "FusedConv",
  openvino: "Convolution",
};

for (const [format, convolution] of Object.entries(CONVOLUTIONS)) {
  test(`draws a model in ${format} from the file picker`, async ({ page }) => {
    const names = readdirSync(sample(format)).filter((name) => name.startsWith("convnet."));
    await page.goto("/");
    await pick(
      page,
      names.map((name) => sample(`${format}/${name}`)),
    );
    await painted(page);
    await expect(page.locator(".identity .tag")).toHaveText(format.toUpperCase());

    const facts = await panel(page, "Model")
      .getByText(/\d+ nodes/)
      .innerText();
    await expect(nodes(page)).toHaveCount(Number(/(\d+) nodes/.exec(facts)?.[1]));
    await expect(panel(page, "Model").locator(".card")).toContainText(/Inputs.*\d×\d.*Outputs/s);
    await node(page, convolution)
      .first()
      .click({ position: { x: 12, y: 8 } });
    await expect(panel(page, "Node")).toContainText(
      new RegExp(`${convolution}.*Attributes.*Inputs.*Outputs`, "s"),
    );
  });
}
