// Steps that any screen's test can use, from Go or from another spec.
import assert from "node:assert/strict";
import path from "node:path";

import axe from "axe-core";
import type { Locator, Page } from "playwright-core";

import type { DropTarget } from "./wails";

export async function see(page: Page, text: string): Promise<void> {
  await page.getByText(text).filter({ visible: true }).first().waitFor();
}

export async function seeNo(page: Page, text: string): Promise<void> {
  await page.getByText(text).filter({ visible: true }).first().waitFor({ state: "detached" });
}

export async function click(page: Page, button: string): Promise<void> {
  await page.getByRole("button", { name: button, exact: true }).click();
}

export async function fill(page: Page, label: string, text: string): Promise<void> {
  await page.getByRole("textbox", { name: label, exact: true }).fill(text);
}

/** Drops files on an element, or on the middle of the page. */
export async function drop(page: Page, paths: string[], target: Locator = page.getByRole("main")): Promise<void> {
  await target.evaluate((element, dropped) => {
    const box = element.getBoundingClientRect();
    (window as DropTarget).dropFiles?.(box.x + box.width / 2, box.y + box.height / 2, dropped);
  }, paths);
}

/** Saves a picture of the page, and returns its path. */
export async function screenshot(page: Page, name: string): Promise<string> {
  const file = path.join(process.argv[3] ?? "", `${name}.png`);
  await page.screenshot({ path: file });
  return file;
}

/** Takes a picture in each theme, and requires that axe finds nothing serious and that nothing scrolls sideways. */
export async function check(page: Page, name: string): Promise<void> {
  if (!(await page.evaluate(() => "axe" in window))) {
    await page.evaluate(axe.source);
  }
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await screenshot(page, `${name}-${colorScheme}`);
    const { violations } = await page.evaluate(() => (window as unknown as { axe: typeof axe }).axe.run({ resultTypes: ["violations"] }));
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    const findings = serious.flatMap(({ help, nodes }) => nodes.map((node) => `${help}: ${node.html}\n${node.failureSummary ?? ""}`));
    assert.deepEqual(findings, [], `axe, in ${colorScheme}:\n${findings.join("\n")}`);
  }
  const tooWide = await page
    .locator("html, .content, .approval-preview, .dialog-body")
    .evaluateAll((boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.getAttribute("class") ?? box.tagName));
  assert.deepEqual(tooWide, [], `these scroll sideways: ${tooWide.join(", ")}`);
}
