import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

/** Undefined leaves the choice to Playwright, which then uses the browser that it installed. */
function findChromium(): string | undefined {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((bin) => join(bin, "chromium"));
  return process.env.NETLOUPE_CHROMIUM || onPath.find((path) => existsSync(path));
}

export default defineConfig({
  testDir: "tests",
  testMatch: ["browser/*.spec.ts", "released/*.spec.ts"],
  // Generous, because these only bound how long a failure takes on a busy machine.
  timeout: 90_000,
  expect: { timeout: 20_000 },
  workers: 1,
  // A test that passes only on its second try is listed as flaky.
  retries: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    viewport: { width: 1280, height: 800 },
    launchOptions: { executablePath: findChromium() },
  },
});
