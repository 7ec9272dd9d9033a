/** Turns a form that splits by time into one whose fault shows only once the run begins: no validation ratings. */
export async function failOnceBegun(page) {
  await page.getByRole('group', { name: 'Split', exact: true }).getByText('The latest, by time').click();
  await page.locator('.n-base-select-option', { hasText: 'At random' }).click();
  await page.getByRole('switch', { name: 'Stop early' }).click();
  await page.getByText('Advanced').click();
  await page.getByRole('textbox', { name: 'Validation share' }).fill('0.000001');
}
