// Exported SVG must look in rsvg-convert as it does in a browser. The two draw letters differently,
// so shapes are compared pixel by pixel, and text by where it lies and by its colour.
import { readFileSync, writeFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { PNG } from "pngjs";
import { expect, sample, test } from "./fixtures.ts";
import { condaProgram, netloupe, root, run } from "./tools.ts";

/** At this size even thin strokes have pixels of their full colour. */
const ZOOM = 2;
test.use({ deviceScaleFactor: ZOOM });

interface Label {
  text: string;
  color: number[];
  left: number;
  top: number;
  right: number;
  bottom: number;
}

const pixel = ({ data }: PNG, index: number) => [...data.subarray(4 * index, 4 * index + 3)];
const distance = (a: number[], b: number[]) => Math.max(...a.map((v, i) => Math.abs(v - b[i])));

/** The indexes of the pixels in which some channel differs by more than the tolerance. */
function differences(a: PNG, b: PNG, tolerance: number): number[] {
  expect([a.width, a.height]).toEqual([b.width, b.height]);
  const found = new Set<number>();
  for (let byte = 0; byte < a.data.length; byte++) {
    if (Math.abs(a.data[byte] - b.data[byte]) > tolerance) found.add(byte >> 2);
  }
  return [...found];
}

async function drawWithRsvg(name: string, svg: string): Promise<PNG> {
  const file = test.info().outputPath(name);
  writeFileSync(`${file}.svg`, svg);
  await run(root, condaProgram("rsvg-convert"), [`-z${ZOOM}`, `${file}.svg`, `-o${file}.png`]);
  return PNG.sync.read(readFileSync(`${file}.png`));
}

function labelsOf(page: Page): Promise<Label[]> {
  return page.locator("text").evaluateAll(
    (elements, zoom) =>
      elements.map((element) => {
        const { left, top, right, bottom } = element.getBoundingClientRect();
        return {
          text: element.textContent,
          color: getComputedStyle(element).fill.match(/\d+/g)?.map(Number) ?? [],
          left: left * zoom,
          top: top * zoom,
          right: right * zoom,
          bottom: bottom * zoom,
        };
      }),
    ZOOM,
  );
}

const pictures = [
  "onnx/sample.onnx",
  "onnx/branches.onnx --attributes --names",
  "rknn/convnet.rknn --theme dark --direction horizontal",
  "tflite/convnet.tflite --heat macs",
];

for (const picture of pictures) {
  test(`rsvg-convert draws ${picture} as Chromium does`, async ({ page }) => {
    const [model, ...flags] = picture.split(" ");
    const svg = await netloupe(root, "render", sample(model), "-o", "-", ...flags);
    const wordless = svg.replace(/<text\b.*?<\/text>/gs, "");
    const whole = await drawWithRsvg("whole", svg);
    const shapes = await drawWithRsvg("shapes", wordless);

    await page.setViewportSize({ width: whole.width / ZOOM, height: whole.height / ZOOM });
    await page.goto(`data:image/svg+xml,${encodeURIComponent(wordless)}`);
    const reference = PNG.sync.read(await page.screenshot());
    // Curves are smoothed a little differently. A missing arrowhead would be some 100 pixels.
    expect(differences(shapes, reference, 64).length).toBeLessThan(20);
    expect(differences(shapes, reference, 4).length).toBeLessThan(
      0.01 * whole.width * whole.height,
    );

    await page.goto(`data:image/svg+xml,${encodeURIComponent(svg)}`);
    const labels = await labelsOf(page);
    expect(labels.length).toBeGreaterThan(5);
    const ink = differences(whole, shapes, 32);
    const isIn = (label: Label, index: number, margin = 3 * ZOOM) => {
      const [x, y] = [index % whole.width, Math.floor(index / whole.width)];
      const { left, top, right, bottom } = label;
      return x > left - margin && x < right + margin && y > top - margin && y < bottom + margin;
    };
    const strayInk = ink.filter((index) => !labels.some((label) => isIn(label, index)));
    expect(strayInk.length).toBe(0);
    const isDrawn = (label: Label) =>
      ink.some((index) => isIn(label, index, 0) && distance(pixel(whole, index), label.color) < 24);
    expect(labels.filter((label) => !isDrawn(label))).toEqual([]);
  });
}
