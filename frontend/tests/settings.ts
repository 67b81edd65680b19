import type { Page } from "playwright-core";

export async function chooseProfileByKeyboard(page: Page): Promise<void> {
  await page.getByRole("radio", { name: "Develop", checked: true }).press("ArrowLeft");
  await page.getByRole("radio", { name: "Observe", checked: true }).waitFor();
}

export async function saveText(page: Page, label: string, text: string): Promise<void> {
  const field = page.getByRole("textbox", { name: label });
  await field.fill(text);
  await field.press("Enter");
}

export async function chooseRule(page: Page, tool: string, rule: string): Promise<void> {
  await page.getByRole("combobox", { name: `Rule for ${tool}` }).selectOption({ label: rule });
  await page.getByText("Permissions saved").waitFor();
}

export async function chooseHistorySize(page: Page, label: string): Promise<void> {
  await page.getByRole("combobox", { name: "History size" }).selectOption({ label });
}
