// Builds each site in generators/, as docs/sites.md says.
import { cpSync, mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { Page } from "@playwright/test";
import { sample } from "./fixtures.ts";
import { npmInstall, npx, run } from "./tools.ts";

export interface Build {
  /** A copy of the example. */
  source: string;
  output: string;
  url: string;
  python: string;
  tarball: string;
}

export interface Example {
  name: string;
  build(build: Build): Promise<void>;
  switchTo(page: Page, scheme: "light" | "dark"): Promise<void>;
  navigatesInPage: boolean;
  /** Where the development server treats the widget otherwise than the build does. */
  devCommand?: string[];
}

function addModels(folder: string) {
  mkdirSync(folder, { recursive: true });
  for (const name of ["onnx/sample.onnx", "rknn/convnet.rknn"]) {
    cpSync(sample(name), join(folder, basename(name)));
  }
}

const mkdocs: Example = {
  name: "mkdocs",
  async build({ source, output, url, python }) {
    addModels(join(source, "models"));
    const call = ["-m", "mkdocs", "build", "--strict", "--site-dir", output];
    await run(source, python, call, { SITE_URL: url });
  },
  switchTo: (page, scheme) => page.getByTitle(`Switch to ${scheme} mode`).click(),
  navigatesInPage: true,
};

const sphinx: Example = {
  name: "sphinx",
  async build({ source, output, python }) {
    addModels(join(source, "models"));
    await run(source, python, ["-m", "sphinx", "--fail-on-warning", ".", output]);
  },
  // Furo's one button goes through automatic, dark and light.
  switchTo: (page) => page.locator("button.theme-toggle:visible").click(),
  navigatesInPage: false,
};

const vitepress: Example = {
  name: "vitepress",
  async build({ source, output, tarball }) {
    addModels(join(source, "public/models"));
    await npmInstall(source, "--ignore-scripts", tarball);
    await npx(source, "vitepress", "build", "--outDir", output);
  },
  switchTo: (page, scheme) => page.getByRole("switch", { name: `${scheme} theme` }).click(),
  navigatesInPage: true,
  devCommand: ["node_modules/.bin/vitepress", "dev"],
};

export const examples = [mkdocs, sphinx, vitepress];
