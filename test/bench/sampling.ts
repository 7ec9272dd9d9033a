// npm run bench -- sampling [--backend NAME] [--scales 16,20,22]
import { parseArgs } from 'node:util';
import { withScope } from '../../electron/common/backend/scope.ts';
import { uploadChunk } from '../../electron/common/backend/upload-chunk.ts';
import { Sandbox } from '../support/sandbox.ts';
import { median, printTable, timed } from './measure.ts';

const SEEDS = 1024;

async function measure(backend, request) {
  const trials = [];
  for (let seed = 0; seed < 12; seed++) {
    const { value: sample, ms } = await timed(() => backend.sample({ ...request, seed }));
    trials.push({ ms, edges: sample.blocks.reduce((sum, { matrix }) => sum + matrix.entries, 0) });
    sample.release();
  }
  return { edges: trials[0].edges, ms: median(trials.slice(1).map(({ ms }) => ms)).toFixed(3) };
}

export async function benchSampling(words) {
  const options = {
    backend: { type: 'string', default: 'auto' },
    scales: { type: 'string', default: '16,20' },
  };
  const { values } = parseArgs({ args: words, options });
  const sandbox = new Sandbox({ backend: values.backend });
  const rows = [];
  for (const scale of values.scales.split(',')) {
    await sandbox.withSession(sandbox.addWorkload(`rmat-${scale}`), ({ backend, views, dataset }) =>
      withScope(backend, async (scope) => {
        const matrix = scope.own(await backend.uploadCsr(views.simpleGraph(dataset)));
        const hub = await backend.longestRow({ matrix });
        const cases = [
          [`its hub of ${hub.length} neighbours, fan-out 10`, Int32Array.of(hub.row), [10]],
          [`${SEEDS} seeds, fan-outs 10, 10, 10`, new Int32Array(SEEDS).map((_, at) => at), [10, 10, 10]],
        ];
        for (const [sample, nodes, fanOuts] of cases) {
          const seeds = scope.own(await uploadChunk(backend, 'int32', nodes));
          const found = await measure(backend, { matrix, seeds, fanOuts });
          rows.push({ device: backend.device, graph: `rmat-${scale}`, sample, ...found });
        }
      }),
    );
  }
  sandbox.close();
  printTable(rows);
}
