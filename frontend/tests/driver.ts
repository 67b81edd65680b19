// Opens the page in Chromium, then runs the steps that a Go test sends, one JSON line each.
// The other side is e2e/desktop/gui/page.go.
import { existsSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";

import { chromium, type Page } from "playwright-core";

import { screenshot } from "./common";
import { installWails } from "./wails";

interface Request {
  spec: string;
  step: string;
  args: unknown[];
}

type Step = (page: Page, ...args: unknown[]) => Promise<void>;

const patienceMs = 60_000;

// With no Chromium on PATH, as on Windows and macOS, Playwright looks for an installed Chrome.
function findBrowser(): { executablePath: string } | { channel: string } {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const executablePath = folders.map((folder) => path.join(folder, "chromium")).find(existsSync);
  return executablePath ? { executablePath } : { channel: "chrome" };
}

async function run(page: Page, { spec, step, args }: Request): Promise<void> {
  const steps = (await import(`./${spec}.ts`)) as Record<string, Step | undefined>;
  const chosen = steps[step];
  if (!chosen) {
    throw new Error(`tests/${spec}.ts exports no ${step}`);
  }
  await chosen(page, ...args);
}

const browser = await chromium.launch({ ...findBrowser(), args: ["--disable-gpu", "--disable-quic"] });
const page = await browser.newPage({ viewport: { width: 900, height: 600 }, reducedMotion: "reduce" });
page.setDefaultTimeout(patienceMs);

const pageErrors: string[] = [];
page.on("pageerror", (error) => pageErrors.push(error.stack ?? error.message));
page.on("console", (message) => {
  if (message.type() === "error") {
    pageErrors.push(message.text());
  }
});
// tsx wraps functions in a helper of this name, also those that are sent to the page.
await page.addInitScript("window.__name = (named) => named");
await page.addInitScript(installWails);
await page.goto(process.argv[2] ?? "");

for await (const line of createInterface({ input: process.stdin })) {
  let error = "";
  try {
    await run(page, JSON.parse(line) as Request);
  } catch (thrown) {
    const picture = await screenshot(page, "failure");
    error = `${String(thrown)}\nThe page (${picture}):\n${await page.locator("body").ariaSnapshot()}`;
  }
  console.log(JSON.stringify({ error: [...pageErrors.splice(0), error].join("\n").trim() }));
}
await browser.close();
