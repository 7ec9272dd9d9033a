// npm run bench -- waits [--size small|large] [--only REGEX] [--repeats 3] [--backend auto] [--python PATH] [--window]
// The whole wait of each job: a new process of the built command, or of a script on the library, from start to exit.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import {
  closeSync,
  copyFileSync,
  existsSync,
  fsyncSync,
  openSync,
  mkdtempSync,
  readSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { specs } from '../../electron/analyses/specs.ts';
import { flagWords } from '../../electron/common/command-line.ts';
import { packageRoot } from '../../electron/system/package-root.ts';
import { writeWorkload } from './import.ts';
import { median, printTable, timed } from './measure.ts';
import { graphFormats, tableShapes } from './shapes.ts';
import { writePayments } from './temporal.ts';

const SIZES = {
  small: {
    ratings: 'dense-1m',
    middling: 'dense-1m',
    graph: 'rmat-12',
    census: 'rmat-10',
    sheet: 'rmat-10',
    rows: 200_000,
    edges: 200_000,
    payments: 100_000,
  },
  large: {
    ratings: 'ratings-100m',
    middling: 'ratings-25m',
    wide: 'wide-25m',
    graph: 'rmat-20',
    census: 'rmat-16',
    sheet: 'rmat-15',
    rows: 2_000_000,
    edges: 2_000_000,
    payments: 10_000_000,
  },
};
const HEADLINE = { factors: 100, iterations: 10 };
/** The notebook has no rule for choosing λ, so both sides are given cuMF's. */
const BESIDE_NOTEBOOK = { ...HEADLINE, lambda: 0.048 };
const ONE_EPOCH = { epochs: 1, earlyStopping: false, testFraction: 0 };

/** The analysis, its data, its parameters, and the field of its result on which the two faces must agree. */
const ANALYSES = [
  ['als', 'ratings', HEADLINE, 'testRmse'],
  ['als', 'ratings', BESIDE_NOTEBOOK, 'testRmse'],
  ['implicit-als', 'middling', {}, 'ndcg'],
  ['implicit-als', 'wide', {}, 'ndcg'],
  ['best', 'middling', { goal: 'lists', budget: '30s' }, 'ndcg'],
  ['popular', 'middling', {}, 'ndcg'],
  ['item-neighbours', 'middling', {}, 'ndcg'],
  ['ease', 'middling', {}, 'keptItems'],
  ['blend', 'middling', {}, 'ndcg'],
  ['trending', 'middling', {}, 'ndcg'],
  ['repeat', 'middling', {}, 'ndcg'],
  ['bayesian', 'middling', { iterations: 3 }, 'testRmse'],
  ['lightgcn', 'middling', ONE_EPOCH, 'loss'],
  ['star-gcn', 'middling', ONE_EPOCH, 'trainRmse'],
  ['cliques', 'graph', { size: 3 }, 'counts'],
  ['motifs', 'census', { size: 4, randomGraphs: 20 }, 'motifs'],
  ['match', 'graph', { pattern: 'diamond' }, 'subgraphs'],
  ['match', 'payments', { pattern: 'a->b->c->a', inOrder: true, within: '30d' }, 'subgraphs'],
  ['flows', 'payments', { kind: 'scatter-gather', within: '30d' }, 'total'],
  ['pagerank', 'graph', {}, 'scores'],
  ['measures', 'graph', {}, 'triangles'],
  ['centrality', 'census', {}, 'scores'],
  ['components', 'graph', {}, 'components'],
  ['cores', 'graph', {}, 'largestCore'],
  ['communities', 'graph', {}, 'modularity'],
  ['layout', 'graph', {}, 'edgeLength'],
  ['triads', 'graph', {}, 'triads'],
  ['links', 'graph', {}, 'recall'],
  ['path', 'edges', { from: '1', to: '1000' }, 'length'],
  ['propagate', 'edges', {}, 'predicted'],
  ['frequent', 'edges', {}, 'patterns'],
];

const LIBRARY_SCRIPT = `
const [library, file, analysis, parameters, backend] = process.argv.slice(1);
const project = await (await import(library)).openProject();
const { result } = await project.run(await project.load(file), analysis, JSON.parse(parameters), { backend });
console.log(JSON.stringify({ result }));
await project.close();`;

const flagsOf = (parameters) => Object.entries(parameters).flatMap(([name, value]) => flagWords(name, value));

function syncFile(file) {
  const descriptor = openSync(file, 'r+');
  fsyncSync(descriptor);
  closeSync(descriptor);
}

function firstIdOf(edgeList) {
  const [descriptor, start] = [openSync(edgeList), Buffer.alloc(20)];
  readSync(descriptor, start);
  closeSync(descriptor);
  return parseInt(start);
}

function answerOf(program, ...words) {
  const options = { encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'], maxBuffer: 1 << 30 };
  return JSON.parse(execFileSync(program, words, options));
}

/** A job's `words` makes the files that it needs, which is not timed, and gives the command. */
function jobsIn(folder, size, weft) {
  const at = (name) => path.join(folder, name);
  const made = (name, make) => {
    if (!existsSync(at(name))) make(at(name));
    return at(name);
  };
  const fresh = (name) => {
    rmSync(at(name), { force: true });
    return at(name);
  };
  const data = (role) =>
    made(`${size[role]}.txt`, (file) =>
      role === 'edges'
        ? graphFormats['t/v/e'](file, size.edges)
        : role === 'payments'
          ? writePayments(file, size.payments)
          : writeWorkload(size[role], file),
    );
  const project = (role, ...words) =>
    made(`${size[role]}-${words[0]}.weft`, (file) =>
      weft(words[0], data(role), ...words.slice(1), '--project', file),
    );
  const [imported, trained] = [
    (role) => project(role, 'inspect'),
    (role) => project(role, 'als', ...flagsOf(HEADLINE)),
  ];
  const copyOf = (file) => {
    copyFileSync(file, at('copy.weft'));
    syncFile(at('copy.weft'));
    return at('copy.weft');
  };
  const exporting = (role, what, out) => [
    'export',
    role === 'census' || role === 'sheet' ? imported(role) : trained(role),
    '--what',
    what,
    '--out',
    out,
  ];
  const exported = (role, what, name) => made(name, (file) => weft(...exporting(role, what, file)));
  const asking = (role, ...words) => ['recommend', trained(role), ...words];
  const pairs = () => made('pairs.csv', (file) => writeFileSync(file, 'user,item\n1,2\n3,4\n'));

  const unlisted = specs
    .map(({ name }) => name)
    .filter((name) => !ANALYSES.some(([listed]) => listed === name));
  // Outside lists need a file, and are among the other jobs.
  assert.deepEqual(unlisted, ['evaluate'], 'An analysis is missing from ANALYSES');
  const analyses = ANALYSES.filter(([, role]) => size[role]).map(([analysis, role, parameters, field]) => ({
    name: `file → ${analysis}${parameters === BESIDE_NOTEBOOK ? ', given λ' : ''}`,
    role,
    field,
    words: () => [analysis, data(role), ...flagsOf(parameters)],
    notebook:
      parameters === BESIDE_NOTEBOOK && (() => [data(role), ...Object.values(parameters).map(String)]),
    call: () => [data(role), analysis, JSON.stringify(parameters)],
  }));
  const others = [
    ['CSV → inspect', 'ratings', (role) => ['inspect', data(role)]],
    ['CSV → inspect', 'middling', (role) => ['inspect', data(role)]],
    ['Parquet → inspect', 'middling', (role) => ['inspect', exported(role, 'rows', 'rows.parquet')]],
    ['xlsx → inspect', 'sheet', (role) => ['inspect', exported(role, 'rows', 'rows.xlsx')]],
    ['CSV → saved project', 'ratings', (role) => ['inspect', data(role), '--project', fresh('new.weft')]],
    ['project → als', 'ratings', (role) => ['als', imported(role), ...flagsOf(HEADLINE)]],
    [
      'project → als, saved',
      'ratings',
      (role) => ['als', copyOf(imported(role)), ...flagsOf(HEADLINE), '--project', at('copy.weft')],
    ],
    ['project → one list', 'ratings', (role) => asking(role, '--for', 1)],
    ['project → one list, explained', 'ratings', (role) => asking(role, '--for', 1, '--explain')],
    ['project → a new user', 'ratings', (role) => asking(role, '--rate', '1=5', '--rate', '2=1')],
    ['project → similar items', 'ratings', (role) => asking(role, '--similar', 1)],
    ['project → scored pairs', 'ratings', (role) => asking(role, '--pairs', pairs())],
    ['project → every list, CSV', 'middling', (role) => asking(role, '--all', '--out', at('lists.csv'))],
    [
      'file and lists → evaluate',
      'middling',
      (role) => [
        'evaluate',
        data(role),
        '--include-seen',
        '--lists',
        exported(role, 'recommendations', 'theirs.csv'),
      ],
    ],
    ['project → compare', 'middling', (role) => ['compare', trained(role), '--runs', 'ALS 1,ALS 1']],
    ['project → rows, CSV', 'middling', (role) => exporting(role, 'rows', at('out.csv'))],
    ['project → rows, Parquet', 'middling', (role) => exporting(role, 'rows', at('out.parquet'))],
    [
      'project → every list, Parquet',
      'middling',
      (role) => asking(role, '--all', '--out', at('lists.parquet')),
    ],
    ['project → rows, xlsx', 'sheet', (role) => exporting(role, 'rows', at('out.xlsx'))],
    ['project → GraphML', 'census', (role) => exporting(role, 'graph', at('out.graphml'))],
    ['project → vertices, CSV', 'census', (role) => exporting(role, 'vertex-columns', at('out.csv'))],
    [
      'project → a million matches, CSV',
      'census',
      (role) => ['matches', imported(role), '--pattern', 'diamond', '--limit', 1e6, '--out', at('out.csv')],
    ],
    [
      'project → a sample',
      'graph',
      (role) => ['sample', imported(role), '--from', firstIdOf(data(role)), '--hops', 2],
    ],
    ['project → a picture', 'graph', (role) => ['draw', imported(role), '--out', at('out.png')]],
    ['project → the vertex table', 'graph', (role) => ['vertices', imported(role), '--sort', 'degree']],
    [
      'project → similarity graph',
      'middling',
      (role) => ['similarity-graph', trained(role), '--out', at('out.csv')],
    ],
    [
      'project → ratings graph',
      'middling',
      (role) => ['ratings-graph', trained(role), '--out', at('out.csv')],
    ],
    ['project → sweep of 3', 'middling', (role) => ['sweep', imported(role), '--vary', 'factors=8,16,32']],
    ['project → refit', 'middling', (role) => ['refit', copyOf(trained(role))]],
    ['project → show', 'ratings', (role) => ['show', trained(role)]],
    ['project → chart, PNG', 'middling', (role) => exporting(role, 'chart', at('out.png'))],
    ['project → chart, SVG', 'middling', (role) => exporting(role, 'chart', at('out.svg'))],
    ['project → factors, CSV', 'middling', (role) => exporting(role, 'user-factors', at('out.csv'))],
    ['project → factors', 'middling', (role) => exporting(role, 'item-factors', at('out.npy'))],
    ['project → report', 'middling', (role) => exporting(role, 'report', at('out.html'))],
  ].map(([name, role, words]) => ({
    name,
    role,
    words: () => words(role),
    notebook: name === 'CSV → inspect' && (() => [data(role)]),
  }));
  const imports = Object.entries({ rows: tableShapes, edges: graphFormats }).flatMap(([role, writers]) =>
    Object.entries(writers).map(([shape, write]) => ({
      name: `import: ${shape}`,
      role,
      async words() {
        await write(fresh('shaped'), size[role]);
        return ['inspect', at('shaped')];
      },
    })),
  );
  const jobs = [...analyses, ...others, ...imports].map((job) => [`${job.name} ${size[job.role]}`, job]);
  return { jobs: new Map(jobs), data };
}

function timeWindow(files) {
  const playwright = createRequire(import.meta.url).resolve('@playwright/test/cli');
  execFileSync(process.execPath, [playwright, 'test', '-c', path.join(packageRoot, 'test/bench')], {
    stdio: 'inherit',
    env: { ...process.env, WEFT_BENCH_FILES: JSON.stringify(files) },
  });
}

/** The run with the median time. */
async function middleOf(repeats, prepare, start) {
  const runs = [];
  while (runs.length < repeats) {
    const words = await prepare();
    runs.push(await timed(() => start(...words)));
  }
  const middle = median(runs.map(({ ms }) => ms));
  return runs.toSorted((a, b) => Math.abs(a.ms - middle) - Math.abs(b.ms - middle))[0];
}

export async function benchWaits(args) {
  const text = (value) => ({ type: 'string', default: value });
  const options = {
    size: text('small'),
    only: text(''),
    repeats: text('3'),
    backend: text('auto'),
    python: text(),
    window: { type: 'boolean' },
  };
  const { size, only, repeats, backend, python, window } = parseArgs({ args, options }).values;
  const [command, library] = ['cli', 'library'].map((name) => path.join(packageRoot, `out/node/${name}.js`));
  const weft = (...words) =>
    answerOf(
      process.execPath,
      command,
      ...words.map(String),
      '--json',
      ...(backend === 'auto' ? [] : ['--backend', backend]),
    );
  const script = (...words) =>
    answerOf(
      process.execPath,
      '--input-type=module',
      '-e',
      LIBRARY_SCRIPT,
      pathToFileURL(library).href,
      ...words,
      backend,
    );
  const inNotebook = (...words) =>
    answerOf(python, path.join(packageRoot, 'test/bench/notebook.py'), ...words);
  const folder = mkdtempSync(path.join(tmpdir(), 'weft-waits-'));
  const rows = [];
  try {
    const { jobs, data } = jobsIn(folder, SIZES[size], weft);
    if (window) return timeWindow({ ratings: data('middling'), graph: data('graph') });
    for (const [title, { name, role, words, call, field, notebook }] of jobs) {
      if (!new RegExp(only).test(title)) continue;
      const { ms, value } = await middleOf(Number(repeats), words, weft);
      const scripted = call && (await middleOf(Number(repeats), call, script));
      if (scripted) {
        assert.ok((value.result[field] ?? null) !== null, `${title}: the result has no ${field}`);
        assert.deepEqual(scripted.value.result[field], value.result[field], `${title}: the two faces differ`);
      }
      const peer = python && notebook && (await middleOf(Number(repeats), notebook, inNotebook));
      // The notebook's split and its model differ a little.
      for (const [key, theirs] of Object.entries(peer?.value?.result ?? {}))
        assert.ok(
          (value.result[key] ?? theirs) <= theirs * 1.01,
          `${title}: the notebook's ${key} is ${theirs}`,
        );
      if (peer?.value?.result.testRmse)
        console.error(
          `Test RMSE: ${value.result.testRmse}, and the notebook's ${peer.value.result.testRmse}`,
        );
      const { load, compute } = value.seconds;
      const seconds = {
        command: ms / 1000,
        load,
        compute,
        'start, save and exit': ms / 1000 - load - compute,
        library: scripted?.ms / 1000,
        notebook: peer?.ms / 1000,
      };
      const cells = Object.entries(seconds).map(([key, time]) => [
        key,
        Number.isNaN(time) ? '' : time.toFixed(2),
      ]);
      rows.push({
        job: name,
        data: SIZES[size][role],
        on: value.backend ?? '',
        ...Object.fromEntries(cells),
      });
      console.error(Object.values(rows.at(-1)).join('; '));
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  printTable(rows);
}
