// A fresh headless Chromium that can reach nothing but loopback. Memory is read from /proc.
import { execSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { type Browser, chromium, type Page } from "@playwright/test";

export interface Tab {
  browser: Browser;
  page: Page;
}

export async function listen(handler: http.RequestListener): Promise<string> {
  const server = http.createServer(handler).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export async function inFreshTab<Result>(use: (tab: Tab) => Promise<Result>): Promise<Result> {
  const browser = await chromium.launch({
    executablePath:
      process.env.NETLOUPE_CHROMIUM ??
      (execSync("command -v chromium || true").toString().trim() || undefined),
    args: [
      "--disable-background-networking",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
  try {
    const page = await browser.newPage({ viewport: { width: 1600, height: 900 } });
    return await use({ browser, page });
  } finally {
    await browser.close();
  }
}

async function processes(browser: Browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  return processInfo;
}

/** Waits until the browser has finished starting, so that none of that work is measured. */
export async function settle({ browser, page }: Tab): Promise<void> {
  const busySeconds = async () => sum((await processes(browser)).map(({ cpuTime }) => cpuTime));
  for (let tries = 0; tries < 20; tries++) {
    const before = await busySeconds();
    await page.waitForTimeout(200);
    if ((await busySeconds()) - before < 0.025) return;
  }
}

/** The peak resident memory of the page's process, which holds its workers too. */
export async function peakMebibytes({ browser }: Tab): Promise<number> {
  const renderers = (await processes(browser)).filter(({ type }) => type === "renderer");
  const peaks = renderers.map(({ id }) => {
    const status = fs.readFileSync(`/proc/${id}/status`, "utf8");
    return Number(status.match(/VmHWM:\s+(\d+)/)?.[1]) / 1024;
  });
  return Math.max(...peaks);
}

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  ts: number;
  dur?: number;
}

/** Calls `step` in the page once a frame, and gives each frame's main-thread work in ms. */
export async function frameWork(tab: Tab, frames: number, step: string): Promise<number[]> {
  const categories = ["disabled-by-default-devtools.timeline", "blink.user_timing"];
  await tab.browser.startTracing(tab.page, { categories });
  await tab.page.evaluate(`(async () => {
    for (let frame = 0; frame <= ${frames}; frame++) {
      await new Promise((next) => requestAnimationFrame(() => setTimeout(next)));
      performance.mark("frame");
      (${step})(frame);
    }
  })()`);
  const events: TraceEvent[] = JSON.parse(`${await tab.browser.stopTracing()}`).traceEvents;
  const marks = events.filter(({ name }) => name === "frame").sort((a, b) => a.ts - b.ts);
  const tasks = events.filter(
    ({ name, pid, tid }) => name === "RunTask" && pid === marks[0]?.pid && tid === marks[0].tid,
  );
  return marks.slice(1).map(({ ts: end }, index) => {
    const start = marks[index]?.ts ?? end;
    const overlaps = tasks.map(({ ts, dur = 0 }) => Math.min(end, ts + dur) - Math.max(start, ts));
    return sum(overlaps.filter((overlap) => overlap > 0)) / 1000;
  });
}

export const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

export function percentile(numbers: number[], share: number): number {
  return numbers.toSorted((a, b) => a - b)[Math.ceil(share * numbers.length) - 1] ?? Number.NaN;
}
