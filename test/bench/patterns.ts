// The general pattern engine on work that no formula covers. See docs/patterns.md.
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { findFrequent } from '../../electron/analyses/mining/frequent/grow.ts';
import { pageOfMatches } from '../../electron/analyses/mining/matching/list.ts';
import { listBackends } from '../../electron/engine/backends.ts';
import { countByPlan, withJob } from '../support/pattern-cases.ts';
import { hasRealData, readGraph, readJson } from '../support/real-data.ts';
import { Sandbox } from '../support/sandbox.ts';
import { median, printTable, timed } from './measure.ts';

const count = (pattern, induced) => (sandbox, dataset) => countByPlan(sandbox, dataset, { pattern, induced });

const tasksByGraph = {
  facebook: {
    'triangle with three tails': count('a-b-c-a, a-d, b-e, c-f'),
    'triangle with three triangles': count('a-b-c-a, a-d-b, b-e-c, c-f-a'),
    'first 10 5-cliques': (sandbox, dataset) =>
      withJob(
        sandbox,
        dataset,
        { pattern: 'clique-5' },
        async (job) => (await pageOfMatches(job, 10)).matches.length,
      ),
  },
  'email-enron': {
    octahedron: count('a-b-c-d-a, e-a-f, e-b-f, e-c-f, e-d-f'),
    'double star of 8': count('a-b, a-c, a-d, a-e, b-f, b-g, b-h'),
  },
  hprd: {
    '6-cycle': count('cycle-6'),
    '6-cycle, induced': count('cycle-6', true),
    '6-cycle, three labels': count('a:7-b-c:9-d-e:7-f-a'),
    cube: count('a-b-c-d-a, e-f-g-h-e, a-e, b-f, c-g, d-h'),
  },
  citeseer: {
    '8-path': count('path-8'),
    'frequent, support 50, 5 edges': (sandbox, dataset) =>
      sandbox.withSession(
        dataset,
        async (session) => (await findFrequent(session, { support: 50, maxEdges: 5 })).length,
      ),
  },
};

export async function benchPatterns(args) {
  if (!hasRealData) return console.log('Skipped the pattern benchmarks: there is no reference data.');
  const { values } = parseArgs({
    args,
    options: { backend: { type: 'string' }, repeats: { type: 'string', default: '3' } },
  });
  const { graphs } = readJson('graphs/expected.json');
  const rows = new Map();
  for (const { name: backend, device } of (await listBackends(values.backend?.split(','))).filter(
    ({ available, software }) => available && (values.backend || !software),
  )) {
    console.log(`${backend}: ${device}`);
    const sandbox = new Sandbox({ backend });
    try {
      for (const [graph, tasks] of Object.entries(tasksByGraph)) {
        const dataset = sandbox.addGraph(...readGraph(`graphs/${graphs[graph].files[0]}`));
        for (const [task, work] of Object.entries(tasks)) {
          // The first run warms up.
          const answer = (await work(sandbox, dataset)).toLocaleString('en');
          const times = [];
          while (times.length < Number(values.repeats))
            times.push((await timed(() => work(sandbox, dataset))).ms);
          const row = rows.get(task) ?? { graph, task, answer };
          assert.equal(answer, row.answer, `The backends disagree on ${task}`);
          rows.set(task, { ...row, [`${backend} ms`]: median(times).toFixed(1) });
        }
      }
    } finally {
      sandbox.close();
    }
  }
  printTable([...rows.values()]);
}
