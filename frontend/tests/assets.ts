import type { Page } from "playwright-core";

export async function renameAndMakeDecals(page: Page, file: string, name: string): Promise<void> {
  await page.getByRole("textbox", { name: `Name of ${file}` }).fill(name);
  await page.getByRole("checkbox", { name: `Select ${file}` }).check();
  await page.getByRole("combobox", { name: "Type of the selected files" }).selectOption("Decal");
}

export async function chooseGroup(page: Page, link: string): Promise<void> {
  await page.getByRole("combobox", { name: "Creator" }).selectOption({ label: "Another user or group…" });
  await page.getByLabel("Id, or link to their page").fill(link);
  await page.getByRole("button", { name: "Use this creator" }).click();
}

export async function send(page: Page, words: string): Promise<void> {
  await page.getByRole("button", { name: new RegExp(words) }).click();
}

export async function clickInLibrary(page: Page, button: string): Promise<void> {
  await page.getByRole("list", { name: "Library" }).getByRole("button", { name: button }).click();
}

/** Makes the next drops land on a library row. */
export async function aimAtLibraryRow(page: Page, name: string): Promise<void> {
  const row = page.getByRole("list", { name: "Library" }).getByRole("listitem").filter({ hasText: name });
  await row.evaluate((element) => {
    document.elementFromPoint = () => element;
  });
}
