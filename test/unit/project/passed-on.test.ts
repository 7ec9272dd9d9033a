import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { passedOn, withoutFolders } from '../../../electron/engine/project/passed-on.ts';
import { writeExport } from '../../../electron/engine/export/offers.ts';
import { encodeNpyHeader } from '../../../electron/engine/project/storage/npy.ts';
import { weft, weftResult } from '../../support/cli.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { addMadeUpRun, open, quietMonitor, save } from '../../support/saved-projects.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const at = useTemporaryFolder();

it.each([
  ['There is no file /home/Ann Lee/Ann’s data, old/f.npy.', 'There is no file f.npy.'],
  ['There is no file C:\\Users\\Ann Lee\\f.npy.', 'There is no file f.npy.'],
  ['There is no file \\\\server\\ann\\f.npy.', 'There is no file f.npy.'],
  ["ENOENT: rename '/a/b/c.new' -> '/a/b/c'", "ENOENT: rename 'c.new' -> 'c'"],
  ['Read 5 rows of s3a://bucket/ann/ratings/ as Parquet.', 'Read 5 rows of ratings/ as Parquet.'],
  ['Copy ~/a/b to ../c/d (file:///e/f)', 'Copy b to d (f)'],
  ['Ratio 1/2 and/or 3 / 4 at 12:30', 'Ratio 1/2 and/or 3 / 4 at 12:30'],
])('cuts the folders from %s', (text, left) => expect(withoutFolders(text)).toBe(left));

it('keeps paths and left-out lines from a command’s project and exports, and shows the line at import', async () => {
  mkdirSync(at('private'));
  const [data, start] = [at('private', 'r.csv'), at('private', 'start.npy')];
  const rows = Array.from({ length: 12 }, (_, row) => `u${row % 6},i${(row >> 1) & 1},${1 + (row % 5)}`);
  writeFileSync(
    data,
    ['# password hunter2', 'user,item,rating', ...rows, 'u1,i0,ann@example.org', ...rows].join('\n'),
  );
  writeFileSync(
    start,
    Buffer.concat([encodeNpyHeader('float32', [2, 2]), Buffer.from(Float32Array.of(1, 2, 3, 4).buffer)]),
  );
  const words = ['als', data, '--factors', 2, '--start-factors', start, '--project', at('a.weft')];
  expect(await weft(...words)).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('ann@example.org'),
  });
  await weftResult('export', at('a.weft'), '--out', at('a.html'));
  for (const name of ['a.weft', 'a.html']) {
    const text = readFileSync(at(name), 'latin1');
    expect(text).not.toMatch(/private|weft-test|hunter2|ann@example/);
    expect(text).toContain('start.npy');
  }
  expect(readFileSync(at('a.html'), 'utf8')).toContain('(line 15)');
});

it('strips what an open project or one of format 1 carries, without taking that for a change', async () => {
  const sandbox = new Sandbox();
  const { project } = sandbox;
  const { id } = sandbox.addRatings([['a', 'x', 1]]);
  const finding = {
    file: 'r.csv',
    outcome: 'skipped',
    reason: 'title',
    message: 'a title',
    count: 1,
    lines: [1],
  };
  const report = {
    findings: [{ ...finding, example: 'secret title' }],
    notes: [],
    warnings: ['r.csv: line 9 ("a, \\"secret\\" (column)") was read as data, but may be a footer.'],
  };
  project.editDataset(id, { report }, { label: '' });
  const failed = addMadeUpRun(project, 'failed', {
    analysis: 'als',
    status: 'failed',
    result: null,
    parameters: { startFactors: 'secret/f.npy' },
    failure: {
      code: 'internal',
      message: 'No secret/f.npy. Its log is in /tmp/secret/spark.log, and ends:\n\nsecret row',
    },
    backend: {
      name: 'spark',
      device: 'spark://secret:7077 (Spark 4.1)',
      passedOver: [{ name: 'webgpu', reason: 'Cannot load /home/secret/dawn.node' }],
      notes: ['Read 5 rows of file:///home/secret/r.csv as CSV.'],
    },
  });
  for (const [name, format] of [
    ['report', 'html'],
    ['runs', 'csv'],
  ]) {
    const request = { project: project.snapshot(), projectName: '', name, format, file: at(`a.${format}`) };
    await writeExport(request, { monitor: quietMonitor(), workspace: sandbox.workspace });
  }
  await save(project, at('a.weft'));
  for (const name of ['a.weft', 'a.html', 'a.csv'])
    expect(readFileSync(at(name), 'latin1')).not.toContain('secret');
  expect([project.dirty, project.contents.datasets[0].report]).toEqual([false, report]);

  const other = await open(at('a.weft'), at('work'));
  expect(other.contents.runs[0]).toMatchObject({
    failure: { message: 'No f.npy.' },
    backend: { device: 'spark (Spark 4.1)' },
  });
  expect(passedOn(other.contents)).toEqual(other.contents);
  addMadeUpRun(other, 'theirs');
  await save(other, at('a.weft'));
  project.delete([failed.id]);
  await save(project, at('a.weft'));
  expect(project.contents.runs).toMatchObject([{ name: 'theirs' }]);
  sandbox.close();
});
