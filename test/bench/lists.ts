// The list models beside NumPy, SciPy and PyTorch: training on all the rows, and then users' top 10.
import path from 'node:path';
import { parseArgs } from 'node:util';
import { countingTo } from '../../electron/analyses/recommenders/small-matrix.ts';
import { specNamed } from '../../electron/analyses/specs.ts';
import { parseParameters, withDefaultsFor } from '../../electron/common/parameters/descriptor.ts';
import { MappedArray } from '../../electron/engine/devices/native/mapped-array.ts';
import { ArrayFolder } from '../../electron/engine/project/storage/array-folder.ts';
import { readOnlineRetail } from '../support/real-data.ts';
import { Sandbox } from '../support/sandbox.ts';
import { seeded } from '../support/seeded.ts';
import { median, printTable, timed } from './measure.ts';
import { runPython } from './python-peer.ts';

const TOP = 10;
const COMPARED = 2000;
const SETTINGS = {
  ease: { lambda: 500 },
  'item-neighbours': {},
  trending: { halfLife: 7 },
  repeat: { halfLife: 180, trendHalfLife: 7 },
};

/** A generated workload is given a year of times. */
function withTimes(dataset) {
  const random = seeded(1);
  const times = () => new Float64Array(dataset.record.rows).map(() => Math.floor(3e7 * random()));
  return dataset.time ?? MappedArray.from('float64', times());
}

async function weftTimes(session, spec, parameters, users) {
  const { views, dataset, backend, scope } = session;
  const split = views.split(dataset, parameters, undefined);
  const { code } = await spec.model.code();
  const onDevice = async () => scope.own(await backend.uploadCsr({ ...split.train, values: undefined }));
  const skip = parameters.includeSeen ? undefined : { matrix: split.train, onDevice };
  const allowed = Uint8Array.from(split.profile.itemCounts.read(), Math.sign);
  const spent = process.cpuUsage();
  const train = await timed(() => code.train(session, split, parameters));
  const first = [];
  const lists = await timed(() =>
    train.value.lend('train', async (scorer) => {
      for await (const { items } of scorer.topK(users, TOP, { allowed, skip }))
        for (let at = 0; at < items.length && first.length < COMPARED; at += TOP)
          first.push(items.slice(at, at + TOP));
    }),
  );
  const { user, system } = process.cpuUsage(spent);
  return { train: train.ms / 1000, lists: lists.ms / 1000, processor: (user + system) / 1e6, first };
}

export async function benchLists(args) {
  const text = (value) => ({ type: 'string', default: value });
  const { values } = parseArgs({
    args,
    options: {
      workload: text('dense-1m'),
      models: text(Object.keys(SETTINGS).join()),
      backend: text('cpu'),
      threads: text(),
      users: text('100000'),
      repeats: text('3'),
      python: text(),
      dtypes: text('float32'),
    },
  });
  const { workload, backend, threads, python } = values;
  const sandbox = new Sandbox({ backend, threads: threads && Number(threads) });
  const record =
    workload === 'online-retail'
      ? sandbox.addRatings(readOnlineRetail('train'))
      : sandbox.addWorkload(workload);
  const users = countingTo(Math.min(Number(values.users), record.summary.users));
  const time = sandbox.read((reader) =>
    MappedArray.from('float64', withTimes(reader.dataset(record.id)).read()),
  );
  const rows = [];
  const addRow = (model, by, runs, lists) =>
    rows.push({
      model,
      by,
      ...Object.fromEntries(
        ['train', 'lists', 'processor'].map((key) => [
          `${key}, s`,
          median(runs.map((run) => run[key])).toFixed(3),
        ]),
      ),
      'same lists': `${((100 * runs[0].first.filter((list, at) => String(list) === String(lists[at])).length) / lists.length).toFixed(2)}%`,
    });

  for (const model of values.models.split(',')) {
    const spec = specNamed(model);
    const parameters = parseParameters(
      spec,
      withDefaultsFor(spec, record, { ...SETTINGS[model], testFraction: 0 }),
    );
    const runs = [];
    for (let at = 0; at <= Number(values.repeats); at++) {
      sandbox.workspace.close();
      const arrays = new ArrayFolder(path.join(sandbox.project.folder, 'bench'));
      const measure = (session) => {
        const { from, to, value } = session.dataset;
        const dataset = { record, from, to, value, time, ids: (domain) => session.dataset.ids(domain) };
        return weftTimes({ ...session, dataset, arrays }, spec, parameters, users);
      };
      runs.push(await sandbox.withSession(record, measure).finally(() => arrays.discard()));
    }
    const { first } = runs[0];
    addRow(model, 'Weft', runs.slice(-Number(values.repeats)), first);
    for (const dtype of python ? values.dtypes.split(',').slice(0, model === 'ease' ? undefined : 1) : []) {
      const peer = await sandbox.withSession(record, async ({ views, dataset }) => {
        const { offsets, indices, columns: items } = views.split(dataset, parameters, undefined).train;
        const settings = { ...parameters, items, keptItems: 20_000, backend, dtype, compared: COMPARED };
        const others = { from: dataset.from, to: dataset.to, time, users: MappedArray.from('int32', users) };
        return runPython(python, 'list_peers.py', model, { offsets, indices }, settings, others);
      });
      addRow(model, model === 'ease' ? `peer, ${dtype}` : 'peer', [peer], first);
    }
  }
  printTable(rows);
  sandbox.close();
}
