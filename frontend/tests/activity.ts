import type { Page } from "playwright-core";

export async function filterBy(page: Page, filter: string, choice: string): Promise<void> {
  await page.getByRole("combobox", { name: filter }).selectOption({ label: choice });
}
