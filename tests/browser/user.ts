// What a user does and sees, for the tests to say briefly.
import { readFileSync } from "node:fs";
import { expect, type Locator, type Page } from "@playwright/test";
import type { NetloupeViewer } from "../../web/src/netloupe.ts";
import { diamond } from "./models.ts";
import type { Site } from "./server.ts";

type Scope = Page | Locator;
type Files = Parameters<Locator["setInputFiles"]>[0];

export const viewer = (page: Page) => page.locator("netloupe-viewer");
export const button = (scope: Scope, name: string) =>
  scope.getByRole("button", { name, exact: true });
export const panel = (scope: Scope, name: string) =>
  scope.locator(".panel-body").and(scope.getByRole("group", { name, exact: true }));
export const nodes = (scope: Scope) => scope.locator("[data-node]");
export const node = (scope: Scope, text: string) => nodes(scope).filter({ hasText: text });
export const selected = (scope: Scope) => scope.locator("[data-node].selected");
export const canvas = (scope: Scope) => scope.locator(".canvas-area > [tabindex]");
export const frame = (scope: Scope) => scope.locator(".frame");

/** What stands beside a name in a panel. */
export const fact = (scope: Locator, name: string) =>
  scope.locator(`dt:has(:text-is("${name}")) + dd, dt:text-is("${name}") + dd`);

/** The graph's controls appear once it is painted. */
export const painted = (scope: Scope) => expect(scope.locator(".floating")).toBeAttached();

export async function box(locator: Locator) {
  await expect(locator).toBeVisible();
  // The canvas may replace the element between finding it and measuring it.
  return (await locator.boundingBox()) ?? box(locator);
}

export async function pick(page: Page, files: Files) {
  await page.locator("input[type=file]").setInputFiles(files);
}

export async function drop(page: Page, ...files: { name: string; buffer: Buffer }[]) {
  const dataTransfer = await page.evaluateHandle(
    (given) => {
      const data = new DataTransfer();
      for (const { name, bytes } of given) data.items.add(new File([new Uint8Array(bytes)], name));
      return data;
    },
    files.map(({ name, buffer }) => ({ name, bytes: [...buffer] })),
  );
  await viewer(page).dispatchEvent("drop", { dataTransfer });
}

export async function openPage(page: Page, files: Files = diamond()) {
  await page.goto("/");
  await pick(page, files);
  await painted(page);
}

/** Puts a model on the site, and gives its URL. */
export const publish = (site: Site, model: { name: string; buffer: Buffer } = diamond()) =>
  site.put(`/${model.name}`, model.buffer);

/** The element in HTML, without and with a model. */
export const BARE = "<netloupe-viewer></netloupe-viewer>";
export const tag = (src: string, more = "") =>
  `<netloupe-viewer src="${src}" ${more}></netloupe-viewer>`;

/** Visits a page of the site that has the widget's script and this body. */
export async function embed(page: Page, site: Site, body: string, script = "/netloupe.js") {
  const head = `<title>Docs</title><script type="module" src="${script}"></script>`;
  await page.goto(site.put("/docs.html", `<!doctype html><html lang="en">${head}<body>${body}`));
}

/** Runs code with the element, in the page. */
export function withViewer<Result, Argument>(
  page: Page,
  code: (element: NetloupeViewer, argument: Argument) => Result,
  argument?: Argument,
) {
  return viewer(page).evaluate(code as never, argument) as Promise<Awaited<Result>>;
}

export async function fromMenu(page: Page, item: string) {
  await button(page, "Menu").click();
  await button(page, item).click();
}

export async function chooseFiles(page: Page, action: () => Promise<void>, files: Files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), action()]);
  await chooser.setFiles(files);
}

export async function downloaded(page: Page, action: () => Promise<void>) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

/** Embeds a model. Gives its name and warnings, or the message with which it is refused. */
export async function openUrl(page: Page, site: Site, url: string) {
  await embed(page, site, BARE);
  return viewer(page).evaluate((element: NetloupeViewer, src) => {
    element.setAttribute("src", src);
    return new Promise<string[] | string>((resolve) => {
      element.addEventListener("load", ({ detail: { model } }) =>
        resolve([model.name, ...model.warnings]),
      );
      element.addEventListener("error", ({ detail }) => resolve(detail.message));
    });
  }, url);
}
