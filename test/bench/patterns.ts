// The general pattern engine on work that no formula covers.
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { pageOfMatches } from '../../electron/analyses/mining/matching/list.ts';
import { patternOfEdges } from '../../electron/analyses/mining/pattern/pattern.ts';
import { printPattern } from '../../electron/analyses/mining/pattern/print.ts';
import { listBackends } from '../../electron/engine/devices/backends.ts';
import { range } from '../support/references/counting.ts';
import { countByPlan, withJob } from '../support/pattern-cases.ts';
import { hasRealData, readGraph, readJson } from '../support/real-data.ts';
import { Sandbox } from '../support/sandbox.ts';
import { seeded } from '../support/seeded.ts';
import { median, printTable, timed } from './measure.ts';

const count = (pattern, induced) => (sandbox, dataset) => countByPlan(sandbox, dataset, { pattern, induced });

/** 2^17 vertices of four labels, with about 32 neighbours each. */
function uniformGraph() {
  const random = seeded(1);
  const vertices = range(2 ** 17);
  const below = (bound) => Math.floor(bound * random());
  const edges = range(16 * vertices.length).map(() => [below(vertices.length), below(vertices.length)]);
  return [edges, { vertices, labels: vertices.map(() => String(below(4))) }];
}

/** The embeddings of a cycle with these labels, of which null is any, by walking every path. */
function walkCycles([edges, { labels }], wanted) {
  const fits = (vertex, stop) => wanted[stop] === null || labels[vertex] === wanted[stop];
  const lists = labels.map(() => []);
  for (const [a, b] of edges) {
    lists[a].push(Number(b));
    lists[b].push(Number(a));
  }
  const neighbours = lists.map((list) => Int32Array.from(new Set(list)));
  const rowsOf = wanted.map((_, stop) => neighbours.map((row) => row.filter((next) => fits(next, stop))));
  const [onPath, besideStart] = range(2).map(() => new Uint8Array(labels.length));
  const extend = (vertex, stop) => {
    if (stop === wanted.length - 1) return besideStart[vertex];
    let found = 0;
    onPath[vertex] = 1;
    for (const next of rowsOf[stop + 1][vertex]) if (!onPath[next]) found += extend(next, stop + 1);
    onPath[vertex] = 0;
    return found;
  };
  let cycles = 0;
  for (const start of range(labels.length).filter((vertex) => fits(vertex, 0))) {
    for (const next of neighbours[start]) besideStart[next] = 1;
    cycles += extend(start, 0);
    for (const next of neighbours[start]) besideStart[next] = 0;
  }
  return cycles;
}

/** A task with a `reference`, which gives its answer without the engine. */
const checked = (work, reference) => Object.assign(work, { reference });

function labelledCycle(labels, symmetries) {
  const stops = labels.map((label, at) => `v${at}${label === null ? '' : `:${label}`}`);
  return checked(count(`${stops.join('-')}-v0`), (graph) => walkCycles(graph, labels) / symmetries);
}

async function answerQueries(sandbox, dataset) {
  let subgraphs = 0n;
  for (const name of Object.keys(readJson('graphs/expected.json').hprd_queries)) {
    const [edges, { labels }] = readGraph(`graphs/hprd/query_graph/${name}.graph`);
    const pattern = printPattern(
      patternOfEdges(
        edges.map((edge) => edge.map(Number)),
        labels,
      ),
    );
    subgraphs += await countByPlan(sandbox, dataset, { pattern });
  }
  return subgraphs;
}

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
    '6-cycle, three labels': labelledCycle(['7', null, '9', null, '7', null], 2),
    '100 labelled queries of 16 vertices': checked(answerQueries, (_, { hprd_queries: queries }) =>
      Object.values(queries).reduce((sum, { subgraphs }) => sum + BigInt(subgraphs), 0n),
    ),
    cube: count('a-b-c-d-a, e-f-g-h-e, a-e, b-f, c-g, d-h'),
  },
  citeseer: {
    '8-path': count('path-8'),
  },
  uniform: { '4-cycle, four labels': labelledCycle(['0', '1', '2', '3'], 1) },
};

export async function benchPatterns(args) {
  if (!hasRealData) return console.log('Skipped the pattern benchmarks: there is no reference data.');
  const { values } = parseArgs({
    args,
    options: {
      backend: { type: 'string' },
      only: { type: 'string', default: '' },
      repeats: { type: 'string', default: '3' },
    },
  });
  const expected = readJson('graphs/expected.json');
  const rows = new Map();
  for (const { name: backend, device } of (await listBackends(values.backend?.split(','))).filter(
    ({ available, software }) => available && (values.backend || !software),
  )) {
    console.log(`${backend}: ${device}`);
    const sandbox = new Sandbox({ backend });
    try {
      for (const [graph, allTasks] of Object.entries(tasksByGraph)) {
        const tasks = Object.entries(allTasks).filter(([task]) =>
          new RegExp(values.only).test(`${graph} ${task}`),
        );
        if (tasks.length === 0) continue;
        const given =
          graph === 'uniform' ? uniformGraph() : readGraph(`graphs/${expected.graphs[graph].files[0]}`);
        const dataset = sandbox.addGraph(...given);
        for (const [task, work] of tasks) {
          // The first run warms up.
          const first = await timed(() => work(sandbox, dataset));
          const times = [];
          while (times.length < Number(values.repeats))
            times.push((await timed(() => work(sandbox, dataset))).ms);
          const row = rows.get(task) ?? {
            graph,
            task,
            answer: (work.reference?.(given, expected) ?? first.value).toLocaleString('en'),
            'checked against': work.reference ? 'reference' : 'nothing',
          };
          if (rows.has(task) && !work.reference) row['checked against'] = 'other backends';
          assert.equal(first.value.toLocaleString('en'), row.answer, `${backend} differs on ${task}`);
          rows.set(task, {
            ...row,
            [`${backend} first ms`]: first.ms.toFixed(1),
            [`${backend} ms`]: median(times).toFixed(1),
          });
        }
      }
    } finally {
      sandbox.close();
    }
  }
  if (rows.size > 0) printTable([...rows.values()]);
}
