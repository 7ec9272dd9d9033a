import assert from 'node:assert/strict';
import { afterAll, beforeAll, it } from 'vitest';
import { pageOfMatches } from '../../electron/analyses/mining/matching/list.ts';
import { patternOfEdges } from '../../electron/analyses/mining/pattern/pattern.ts';
import { printPattern } from '../../electron/analyses/mining/pattern/print.ts';
import { describeMining } from '../support/mining-backends.ts';
import { countByPlan, withJob } from '../support/pattern-cases.ts';
import { meterProcessorTime } from '../support/processor-time.ts';
import { describeWithData, readGraph, readJson } from '../support/real-data.ts';
import { completeGraph } from '../support/references/counting.ts';
import { Sandbox } from '../support/sandbox.ts';

const textOf = (edges, labels) =>
  printPattern(
    patternOfEdges(
      edges.map((edge) => edge.map(Number)),
      labels,
    ),
  );

describeWithData('real graphs', () =>
  describeMining('patterns', (backend, { slow }) => {
    let expected;
    beforeAll(() => void (expected = readJson('graphs/expected.json')));
    const sandbox = new Sandbox({ backend });
    afterAll(() => sandbox.close());
    const graphOf = (name) => readGraph(`graphs/${expected.graphs[name].files[0]}`);
    const load = (name) => sandbox.addGraph(...graphOf(name));
    const count = async (dataset, query) => String(await countByPlan(sandbox, dataset, query));

    it('answers the 100 queries of hprd', async () => {
      const hprd = load('hprd');
      const queries = Object.entries(expected.hprd_queries);
      assert.equal(queries.length, 100);
      for (const [name, answer] of slow ? queries.slice(0, 20) : queries) {
        const [edges, { labels }] = readGraph(`graphs/hprd/query_graph/${name}.graph`);
        const pattern = textOf(edges, labels);
        const plain = (await sandbox.run(hprd, 'match', { pattern })).result;
        const induced = (await sandbox.run(hprd, 'match', { pattern, induced: true })).result;
        assert.deepEqual(
          [name, plain.embeddings, plain.subgraphs, induced.embeddings],
          [name, answer.embeddings, answer.subgraphs, answer.induced_embeddings].map(String),
        );
      }
    });

    it('counts non-induced patterns and cliques by plan', async () => {
      // In the larger graphs, plans visit billions of partial matches for the last two, which only CUDA does in a moment.
      for (const name of ['ca-grqc', ...(slow ? [] : ['facebook', 'email-enron', 'ca-hepph'])]) {
        const all = backend === 'cuda' || (name === 'ca-grqc' && !slow);
        const patterns = ['diamond', 'cycle-4', ...(all ? ['house', 'cycle-5'] : [])];
        const dataset = load(name);
        const { non_induced: counts, cliques } = expected.graphs[name];
        for (const pattern of patterns)
          assert.equal(await count(dataset, { pattern }), counts[pattern.replace('-', '')]);
        assert.equal(await count(dataset, { pattern: 'clique-4' }), cliques[4]);
      }
    });

    it('counts every induced 5-motif by plan', async () => {
      for (const name of slow ? ['citeseer'] : ['ca-grqc', 'citeseer']) {
        const dataset = load(name);
        for (const [key, value] of Object.entries(expected.graphs[name].induced_5)) {
          const pattern = textOf(key.split(' ').map((edge) => edge.split('-')));
          assert.equal(await count(dataset, { pattern, induced: true }), value, `${name}: ${key}`);
        }
      }
    });

    it("lists the first 10 of facebook's 5-cliques at once", async () => {
      const [edges, options] = graphOf('facebook');
      const joined = new Set(edges.flatMap(([a, b]) => [`${a} ${b}`, `${b} ${a}`]));
      const facebook = sandbox.addGraph(edges, options);
      const assertWorkWithin = meterProcessorTime();
      const { matches, next } = await withJob(sandbox, facebook, { pattern: 'clique-5' }, (job) =>
        pageOfMatches(job, 10),
      );
      assertWorkWithin(2);
      assert.ok(next && matches.length === 10);
      for (const match of matches)
        assert.ok(completeGraph(5).every(([a, b]) => joined.has(`${match[a].id} ${match[b].id}`)));
    });
  }),
);
