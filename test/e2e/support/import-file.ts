import path from 'node:path';
import { expect } from './app.ts';

/** Chooses files in the "Open data" dialog, and waits for the wizard. */
export async function openInWizard(app, ...files) {
  await app.answer('open', files);
  await app.menu('open-data');
  await app.page.getByRole('heading', { name: `Import ${path.basename(files[0])}` }).waitFor();
}

/** Imports a file through the wizard, and waits for its page. `kind` is "Ratings" or "Graph". */
export async function importFile(app, file, { kind, name, sideTable } = {}) {
  const { page } = app;
  await openInWizard(app, file);
  if (kind) {
    await page.getByLabel('Read as').getByText(kind).click();
    await expect(page.getByRole('radio', { name: kind })).toBeChecked();
  }
  if (name) await page.getByRole('textbox', { name: 'Name' }).fill(name);
  if (sideTable) {
    await app.answer('open', sideTable);
    await app.button('Add a table…').click();
    await page.getByRole('group', { name: path.basename(sideTable) }).waitFor();
  }
  await app.button('Import').click();
  await page.getByRole('tab', { name: 'Import report' }).waitFor();
}
