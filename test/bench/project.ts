// npm run bench -- project [--share 1] [--runs 1000] [--repeats 3]
// What a project adds to a wait. The folder is TMPDIR, which should be on the disk that is to be measured.
import assert from 'node:assert/strict';
import {
  appendFileSync,
  closeSync,
  cpSync,
  fsyncSync,
  mkdtempSync,
  openSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { newRecordId } from '../../electron/common/project/record-id.ts';
import { generateWorkload } from '../../electron/engine/datasets/generate/workloads.ts';
import { withHost } from '../../electron/engine/devices/native/host.ts';
import { ProjectReader } from '../../electron/engine/project/project-reader.ts';
import { Project } from '../../electron/engine/project/project.ts';
import { ArrayFolder } from '../../electron/engine/project/storage/array-folder.ts';
import { datasetFolder, runFolder } from '../../electron/engine/project/working/layout.ts';
import { moveRecordFolder, seal } from '../../electron/engine/project/working/seals.ts';
import { weftResult } from '../support/cli.ts';
import { addMadeUpRun, entryBytes, open, save } from '../support/saved-projects.ts';
import { median, printTable } from './measure.ts';

const RUN_BYTES = 200e6;
const rows = [];

/** Gives what `body` last gave. Processor time is that of this process, so a command has none. */
async function measure(work, repeats, body) {
  const [seconds, processor] = [[], []];
  let value;
  for (let repeat = 0; repeat < repeats; repeat++) {
    const [began, used] = [performance.now(), process.cpuUsage()];
    value = await body();
    const { user, system } = process.cpuUsage(used);
    seconds.push((performance.now() - began) / 1000);
    processor.push((user + system) / 1e6);
  }
  const shown = (times) => `${median(times).toFixed(3)} s`;
  rows.push({ work, wait: shown(seconds), processor: work.startsWith('`') ? '' : shown(processor) });
  return value;
}

function writeAndSync(file, bytes) {
  const [descriptor, block] = [openSync(file, 'w'), Buffer.alloc(1 << 22, 1)];
  for (let done = 0; done < bytes; done += block.length) appendFileSync(descriptor, block);
  fsyncSync(descriptor);
  closeSync(descriptor);
}

async function largeProject(at, share, repeats) {
  const [file, id] = [at('large.weft'), newRecordId()];
  const project = Project.create(at('work'));
  const folder = new ArrayFolder(datasetFolder(project.folder, id));
  project.addDataset(
    withHost(undefined, (host) => generateWorkload(host, folder, id, 'netflix-shaped', { share })),
  );
  folder.close();
  await measure('Secure a new dataset in the working folder', 1, () =>
    seal(project.folder, `datasets/${id}`),
  );
  await measure('Save it as a new project', 1, () => save(project, file));
  const { size } = statSync(file);
  await measure(`The disk alone: write and sync its ${Math.round(size / 1e6)} MB`, 1, () =>
    writeAndSync(at('plain'), size),
  );
  rmSync(at('plain'));

  const run = addMadeUpRun(project, 'large', { values: new Int32Array((RUN_BYTES * share) / 4).fill(7) });
  await measure(`Secure and save a run of ${Math.round((RUN_BYTES * share) / 1e6)} MB`, 1, async () => {
    await seal(project.folder, `runs/${run.id}`);
    await save(project, file);
  });
  project.close();

  const opened = async (body) => {
    const one = await open(file, at('work'));
    await body(one);
    one.close();
  };
  await measure('Open', repeats, () => opened(() => {}));
  await measure('Open, and read and check the dataset', repeats, () =>
    opened((one) => {
      const reader = new ProjectReader(one.snapshot());
      const { from, to, value } = reader.dataset(id);
      for (const column of [from, to, value]) assert.equal(column.read(0, 1).length, 1);
      reader.close();
    }),
  );
  const tiny = ['cliques', at('graph.txt'), '--backend', 'cpu'];
  await measure('`cliques` on a triangle', repeats, () => weftResult(...tiny));
  await measure('`cliques` into the project', repeats, () => weftResult(...tiny, '--project', file));
  await measure('Open, delete a run, and save', repeats, () =>
    opened((one) => (one.delete([one.contents.runs.at(-1).id]), save(one, file))),
  );
  await opened((one) => assert.equal(entryBytes(one, `runs/${run.id}/values.npy`).at(-4), 7));
}

async function manyRuns(at, count, repeats) {
  const file = at('many.weft');
  const train = (...words) =>
    weftResult('als', ...words, '--factors', 2, '--backend', 'cpu', '--project', file);
  const ask = async (runs) => {
    await measure(`\`show\` with ${runs}`, repeats, () => weftResult('show', file));
    const words = ['recommend', file, '--run', 'ALS 1', '--for', 'u1'];
    return measure(`\`recommend\` with ${runs}`, repeats, () => weftResult(...words));
  };
  await train(at('ratings.csv'));
  const answer = await ask('one run');

  const [project, source] = [await open(file, at('work')), await open(file, at('work'))];
  const [run] = project.contents.runs;
  moveRecordFolder(source.folder, at('one'), `runs/${run.id}`);
  const copies = Array.from({ length: count - 1 }, (_, n) => ({
    ...run,
    id: newRecordId(),
    name: `Copy ${n}`,
  }));
  for (const { id } of copies)
    cpSync(runFolder(at('one'), run.id), runFolder(project.folder, id), { recursive: true });
  project.addRuns(copies);
  await save(project, file);
  for (const one of [project, source]) one.close();
  assert.deepEqual(await ask(`${count} runs`), answer);
  await measure(`\`als\` into ${count} runs`, repeats, () => train(file));
}

export async function benchProject(args) {
  const text = (fallback) => ({ type: 'string', default: fallback });
  const { values } = parseArgs({
    args,
    options: { share: text('1'), runs: text('1000'), repeats: text('3') },
  });
  const folder = mkdtempSync(path.join(tmpdir(), 'weft-bench-'));
  const at = (name) => path.join(folder, name);
  try {
    writeFileSync(at('graph.txt'), 'a b\nb c\nc a\n');
    const ratings = Array.from({ length: 600 }, (_, row) => `u${row % 53},i${row % 31},${1 + (row % 5)}`);
    writeFileSync(at('ratings.csv'), ['user,item,rating', ...ratings].join('\n'));
    await largeProject(at, Number(values.share), Number(values.repeats));
    await manyRuns(at, Number(values.runs), Number(values.repeats));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  printTable(rows);
}
