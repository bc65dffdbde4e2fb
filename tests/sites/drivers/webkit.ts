// WebKitGTK, which has Safari's engine, through WebDriver: https://www.w3.org/TR/webdriver2/
import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { expect } from "@playwright/test";
import type { Driver } from "./driver.ts";

const KEY_CODES: Record<string, string> = {
  Backspace: "\ue003",
  Enter: "\ue006",
  Shift: "\ue008",
  Control: "\ue009",
  Escape: "\ue00c",
  Home: "\ue011",
  ArrowDown: "\ue015",
};

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

async function call(url: string, body?: object, method = body ? "POST" : "GET") {
  const response = await fetch(url, { method, body: JSON.stringify(body) });
  const { value } = await response.json();
  if (!response.ok) throw new Error(`${url}: ${value.error}: ${value.message}`);
  return value;
}

export async function startWebKit(): Promise<Driver> {
  const port = await freePort();
  // It has no headless mode. The group of processes is ended as one.
  const server = spawn("xvfb-run", ["--auto-servernum", "WebKitWebDriver", `--port=${port}`], {
    detached: true,
    stdio: "ignore",
  });
  await once(server, "spawn");
  const stop = () => process.kill(-(server.pid as number));
  const origin = `http://127.0.0.1:${port}`;
  let session: string;
  try {
    await expect(() => call(`${origin}/status`)).toPass({ timeout: 60_000 });
    session = `${origin}/session/${(await call(`${origin}/session`, { capabilities: {} })).sessionId}`;
    await call(`${session}/window/rect`, { width: 1280, height: 900 });
  } catch (error) {
    stop();
    throw error;
  }

  const act = (type: "key" | "pointer", actions: object[]) =>
    call(`${session}/actions`, { actions: [{ type, id: type, actions }] });
  const keyAction = (type: string) => (key: string) => ({ type, value: KEY_CODES[key] ?? key });
  const press = (...keys: string[]) =>
    act("key", [...keys.map(keyAction("keyDown")), ...keys.toReversed().map(keyAction("keyUp"))]);
  return {
    visit: (url) => call(`${session}/url`, { url }),
    evaluate: (expression) =>
      call(`${session}/execute/sync`, { script: `return (${expression})`, args: [] }),
    async chooseFiles(paths) {
      const found = await call(`${session}/element`, {
        using: "css selector",
        value: "input[type=file]",
      });
      await call(`${session}/element/${Object.values(found)[0]}/value`, { text: paths.join("\n") });
    },
    drag(...points) {
      const [first, ...rest] = points.map((point) => ({ type: "pointerMove", ...point }));
      const button = (type: string) => ({ type, button: 0 });
      return act("pointer", [first ?? {}, button("pointerDown"), ...rest, button("pointerUp")]);
    },
    press,
    async type(text) {
      for (const character of text) await press(character);
    },
    screenshot: async () => Buffer.from(await call(`${session}/screenshot`), "base64"),
    close: () => call(session, undefined, "DELETE").finally(stop),
  };
}
