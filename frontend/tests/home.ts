import type { Page } from "playwright-core";

import { see } from "./common";

export async function copyPlaceId(page: Page): Promise<void> {
  await page.getByRole("button", { name: "Copy the id of" }).click();
  await see(page, "Place id copied");
}

export async function pause(page: Page): Promise<void> {
  await page.getByRole("switch", { name: "Pause all agents" }).press("Space");
  await page.getByRole("heading", { name: "Agents are paused" }).waitFor();
}

export async function flip(page: Page, name: string): Promise<void> {
  await page.getByRole("switch", { name }).press("Space");
}
