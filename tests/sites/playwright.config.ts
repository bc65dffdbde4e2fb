import { defineConfig } from "@playwright/test";
import browserTests from "../../playwright.config.ts";

export default defineConfig({
  ...browserTests,
  testDir: "..",
  testMatch: ["package/*.spec.ts", "sites/*.spec.ts"],
  outputDir: "../../test-results",
  // Some tests install and build a site.
  timeout: 300_000,
});
