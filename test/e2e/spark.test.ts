// With a script in place of Spark: test/unit/spark/real.test.ts tries the real one.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { writeStandIn } from '../support/spark.ts';
import { expect, test } from './support/app.ts';
import { importFile } from './support/import-file.ts';

async function useSettings(app, text) {
  await app.button('Devices').click();
  await app.page.getByLabel('Settings', { exact: true }).fill(text);
  await app.answer('message', 'Use them');
  await app.button('Save').click();
  await expect(app.button('Save')).toBeDisabled();
}

test('sets Spark up, and runs, cancels, exports and imports its jobs', async ({ app, folder, write }) => {
  const { page } = app;
  const program = writeStandIn(folder);
  const rows = ['ann', 'bob', 'cy', 'di'].flatMap((user) =>
    ['x', 'y', 'z', 'w'].map((item, at) => [user, item, at + 1]),
  );
  await importFile(app, write('ratings.csv', `user,item,rating\n${rows.join('\n')}\n`));

  await app.button('Devices').click();
  await app.answer('open', program);
  await app.button('Choose spark-submit…').click();
  await page.getByRole('radio', { name: /^Spark.*Available$/ }).check();
  await page.getByLabel('Settings', { exact: true }).fill('spark.hadoop.fs.s3a.secret.key=hunter22');
  await expect(page.getByRole('alert')).toContainText('holds a secret');
  await expect(app.button('Save')).toBeDisabled();
  await useSettings(app, 'spark.act=hang');

  await app.row('ratings').click();
  await app.button('New run').click();
  await expect(app.button('Start')).toBeDisabled();
  await app.button('Adjust for Spark').click();
  await app.answer('save', path.join(folder, 'job'));
  await app.button('Export the job…').click();
  await page.getByText('Submit its job.py').waitFor();
  await app.button('Start').click();
  await page.getByRole('main').getByText('Training with MLlib').waitFor();
  await app.menu('cancel-run');
  await page.getByText('This run was cancelled.').waitFor();

  await useSettings(app, 'spark.act=fail');
  await app.row('ALS 1').click();
  await app.button('Resume').click();
  await expect(page.getByRole('log')).toContainText('Java heap space <img src=x>');
  await expect(page.getByRole('main')).not.toContainText('hunter22');

  execFileSync(program, { cwd: path.join(folder, 'job') });
  await app.answer('open', path.join(folder, 'job', 'result.zip'));
  await app.row('ratings').click({ button: 'right' });
  await page.getByText('Import a Spark result…').click();
  await expect(page.getByRole('heading', { name: 'ALS 2' })).toBeVisible();
  await expect(page.getByLabel('Notes from Spark')).toContainText('MLlib solves exactly');
});

test('trains on a location, and recommends by its ids', async ({ app, folder }) => {
  const { page } = app;
  await app.answer('open', writeStandIn(folder));
  await app.request('spark.chooseProgram');
  await app.menu('add-location');
  await page.getByLabel('Address').fill('s3a://ann:hunter22@bucket/plays.csv');
  await expect(app.button('Add')).toBeDisabled();
  await page.getByLabel('Address').fill('file:///cluster/plays.csv');
  await page.getByLabel('User column').fill('who');
  await app.button('Add').click();
  await expect(page.getByLabel('Where Spark reads it')).toContainText('who');
  await expect(page.getByRole('tab', { name: 'Rows' })).toHaveCount(0);

  await app.button('New run').click();
  await app.button('Use Spark').click();
  await app.button('Adjust for Spark').click();
  await app.button('Start').click();
  await page.getByLabel('Notes from Spark').waitFor();
  await app.openTab('Recommendations');
  await app.button('User 007').click();
  await expect(page.getByRole('main')).toContainText('=1+1');
  await expect(page.getByRole('main')).toContainText('already rated');
});
