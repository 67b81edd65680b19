import type { Page } from "playwright-core";

export async function scrollTo(page: Page, heading: string): Promise<void> {
  await page.getByRole("heading", { name: heading, exact: true }).evaluate((element) => element.scrollIntoView({ block: "center" }));
}

export async function endOrphansAutomatically(page: Page): Promise<void> {
  await page.getByRole("switch", { name: "End orphans automatically" }).press("Space");
}
