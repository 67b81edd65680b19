import assert from "node:assert/strict";

import type { Page } from "playwright-core";

/** Types on, as someone would who has not noticed the card. */
export async function pressStrayKeys(page: Page): Promise<void> {
  await page.getByRole("button", { name: "Allow", exact: true, disabled: false }).waitFor();
  assert.equal(await page.getByRole("region", { name: "Waiting approvals" }).locator(":focus").count(), 0);
  for (const key of ["Enter", "Space", "y", "Escape", "Enter"]) {
    await page.keyboard.press(key);
  }
}

/** Allows by keyboard, with a key that bounces. */
export async function allowWithBouncingKey(page: Page): Promise<void> {
  await page.getByRole("button", { name: "Allow", exact: true, disabled: false }).press("Enter");
  await page.keyboard.press("Enter");
  await page.getByText("1 request waiting for you").waitFor();
  await pressStrayKeys(page);
}

/** Requires exactly these pieces of the card's Luau in each colour. */
export async function seeColours(page: Page, wanted: Record<string, string[]>): Promise<void> {
  const code = page.getByRole("group", { name: "Luau" });
  await code.waitFor();
  for (const [kind, pieces] of Object.entries(wanted)) {
    assert.deepEqual(await code.locator(`.${kind}`).allTextContents(), pieces);
  }
}
