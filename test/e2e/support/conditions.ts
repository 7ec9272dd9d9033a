/** Fills in the condition editor that is on the screen. `test` is as its list shows it, such as "≥". */
export async function enterCondition({ page }, column, test, value) {
  for (const [list, name] of Object.entries({ Column: column, Test: test })) {
    await page.getByRole('combobox', { name: list, exact: true }).click();
    await page.getByRole('option', { name, exact: true }).click();
  }
  if (value !== undefined) await page.getByLabel('Value', { exact: true }).fill(value);
}

export async function addCondition(app, ...condition) {
  await enterCondition(app, ...condition);
  await app.button('Apply').click();
}
