// The fixture holds made-up data, and was saved by the first release. If this fails, mend the code: never save it again.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { asRows } from '../../../electron/common/table-batches.ts';
import { specNamed } from '../../../electron/analyses/specs.ts';
import { domainTable, rowsTable } from '../../../electron/engine/export/dataset-tables.ts';
import { writeExport } from '../../../electron/engine/export/offers.ts';
import { packageRoot } from '../../../electron/system/package-root.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { fingerprint, open, quietMonitor, save, sha256 } from '../../support/saved-projects.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const fixture = path.join(packageRoot, 'test/fixtures/version-1.weft');
const at = useTemporaryFolder();
let sandbox, datasets, runs;

beforeEach(async () => {
  sandbox = new Sandbox();
  sandbox.project.close();
  sandbox.project = await open(fixture, at('work'));
  ({ datasets, runs } = sandbox.project.contents);
});
afterEach(() => sandbox.close());

const rowsOf = ({ id }, table, domain) =>
  sandbox.read((reader) => [...table(reader.dataset(id), domain).batches].flatMap(asRows));

it('is still the file that was first saved', () => {
  expect(sha256(readFileSync(fixture))).toBe(
    '7ed67347b0027983a571684e9084d52883ea7d237902d321c69c6c30ece163c6',
  );
});

it('has its datasets, with their ids, attributes and reports', () => {
  const [ratings, graph] = datasets;
  const users = ['007', '7', '9007199254740993', 'é', 'NA', 'u5'];
  const given = users.flatMap((user, i) =>
    ['=1+1', 'b', 'c', 'd', 'e'].map((item, j) => [
      user,
      item,
      1 + ((i * 3 + j * j) % 9) / 2,
      1.7e9 + 100 * i + j,
    ]),
  );
  expect(rowsOf(ratings, rowsTable)).toEqual([...given, ['007', 'b', 5, 1.7e9 + 1000]]);
  expect(rowsOf(ratings, domainTable, 'items').slice(0, 3)).toEqual([
    ['=1+1', '<img src=x>'],
    ['b', 'Second'],
    ['c', null],
  ]);
  expect(ratings.report.findings).toContainEqual(
    expect.objectContaining({ outcome: 'skipped', lines: [33] }),
  );

  expect(graph).toMatchObject({
    labelAttribute: 'group',
    summary: { vertices: 6, edges: 7, selfLoops: 1, merged: 1 },
  });
  expect(
    rowsOf(graph, rowsTable)
      .map((row) => row.join(''))
      .join(' '),
  ).toBe('ab1 ac2 ad1 bc1 bd0.5 cd1 de1 ee1 ba3');
  expect(
    rowsOf(graph, domainTable, 'vertices')
      .map((row) => row.join(''))
      .join(' '),
  ).toBe('aX1.5 bX2 cYNaN dY4 eY5 loneX6');
});

it('has its runs, whose parameters and results today’s analyses still accept', async () => {
  expect(runs).toMatchObject([
    { analysis: 'als', note: 'Made-up ratings.\nSecond line.', result: { testRmse: 0.9696040680056202 } },
    { analysis: 'cliques', result: { counts: { 3: '4', 4: '1' } } },
    { analysis: 'match', result: { subgraphs: '4' } },
    { analysis: 'implicit-als', status: 'done' },
    { analysis: 'als', status: 'interrupted' },
  ]);
  for (const { analysis, parameters, result } of runs) {
    expect(specNamed(analysis).parameters.safeParse(parameters).error).toBeUndefined();
    if (result) expect(specNamed(analysis).result.safeParse(result).error).toBeUndefined();
  }
  const request = {
    project: sandbox.project.snapshot(),
    projectName: '',
    name: 'report',
    format: 'html',
    file: at('a.html'),
  };
  await writeExport(request, { monitor: quietMonitor(), workspace: sandbox.workspace });
  expect(readFileSync(at('a.html'), 'utf8')).toContain('Error by iteration</text>');
});

it('resumes its interrupted run at the fourth iteration, and ends where the unbroken one did', async () => {
  const stages = [];
  const resumed = await sandbox.execute(runs[4], { report: ({ stage }) => stages.push(stage) });
  expect(stages.find((stage) => stage.startsWith('Iteration'))).toBe('Iteration 4 of 6');
  expect(resumed.history).toHaveLength(6);
  expect(resumed.result.testRmse).toBeCloseTo(runs[0].result.testRmse, 4);
});

it('loses nothing when it is saved by this release', async () => {
  await save(sandbox.project, at('again.weft'));
  expect(fingerprint(await open(at('again.weft'), at('work')))).toEqual(fingerprint(sandbox.project));
});
