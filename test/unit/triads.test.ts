import { afterAll, describe, expect, it } from 'vitest';
import { warningsOf } from '../../electron/analyses/results.ts';
import { openProject } from '../../electron/library/index.ts';
import { dataFile, describeWithData, readJson } from '../support/real-data.ts';
import { range } from '../support/references/counting.ts';
import { Sandbox } from '../support/sandbox.ts';
import { seeded } from '../support/seeded.ts';

const sandbox = new Sandbox();
afterAll(() => sandbox.close());

const countsOf = ({ triads }) => Object.fromEntries(triads.map(({ name, count }) => [name, Number(count)]));
const census = async (arcs, size) =>
  countsOf((await sandbox.run(sandbox.addGraph(arcs, { vertices: range(size) }), 'triads')).result);

/** From the definition: the kinds of pair, and then where the one-way arcs start and end. */
function classOf(has, triad) {
  const pairs = triad.map((a, at) => [a, triad[(at + 1) % 3]]);
  const mutual = pairs.filter(([a, b]) => has(a, b) && has(b, a));
  const oneWay = pairs
    .filter(([a, b]) => has(a, b) !== has(b, a))
    .map(([a, b]) => (has(a, b) ? [a, b] : [b, a]));
  const code = `${mutual.length}${oneWay.length}${3 - mutual.length - oneWay.length}`;
  const [tails, heads] = [0, 1].map((end) => new Set(oneWay.map((arc) => arc[end])).size);
  if (code === '111') return code + (mutual[0].includes(oneWay[0][1]) ? 'D' : 'U');
  if (code === '030') return code + (tails === 3 ? 'C' : 'T');
  return oneWay.length === 2 ? code + (tails === 1 ? 'D' : heads === 1 ? 'U' : 'C') : code;
}

describe('the triad census', () => {
  it('agrees with the definition on untidy graphs', async () => {
    const random = seeded(2);
    for (let trial = 0; trial < 25; trial++) {
      const size = 1 + trial;
      const arcs = range(1 + Math.floor(size * size * random() ** 2)).map(() =>
        [0, 1].map(() => Math.floor(size * random() ** 1.5)),
      );
      const known = new Set(arcs.map(String));
      const expected = {};
      for (const c of range(size))
        for (const b of range(c))
          for (const a of range(b)) {
            const name = classOf((from, to) => known.has(`${from},${to}`), [a, b, c]);
            expected[name] = (expected[name] ?? 0) + 1;
          }
      expect(
        Object.fromEntries(Object.entries(await census(arcs, size)).filter(([, count]) => count)),
      ).toEqual(expected);
    }
  });

  it('counts more triangles on one edge than a field of its word holds, and the pairs around a hub', async () => {
    const complete = range(200).flatMap((a) => range(200).map((b) => [a, b]));
    expect(await census(complete, 200)).toMatchObject({ 300: (200 * 199 * 198) / 6, 201: 0, '003': 0 });
    const star = range(100_000).map((leaf) => (leaf < 40_000 ? [0, leaf + 1] : [leaf + 1, 0]));
    expect(await census(star, 0)).toMatchObject({
      '021D': 20_000 * 39_999,
      '021C': 40_000 * 60_000,
      '012': 0,
    });
  });
});

describeWithData('the triads of real graphs', () => {
  it('agree with igraph on polblogs, whose motif census points to them', async () => {
    const expected = readJson('graphs/structure.json').polblogs;
    const project = await openProject();
    try {
      const graph = await project.load(dataFile('graphs/polblogs/polblogs.gml'));
      const { result } = await project.run(graph, 'triads', { randomGraphs: 40 }, { backend: 'cpu' });
      expect(countsOf(result)).toEqual(expected.triads_of_simple_directed_graph);
      // Either z rests on a deviation from a few dozen graphs.
      for (const { name, z } of result.triads.slice(3))
        expect(Math.abs(Math.log(z / expected.triad_z_scores_20_rewirings[name])), name).toBeLessThan(0.6);
      expect(warningsOf(await project.run(graph, 'motifs', { size: 3 }, { backend: 'cpu' }))[0]).toContain(
        'weft triads',
      );
      const undirected = await project.load(dataFile('graphs/polblogs/polblogs.gml'), { directed: false });
      await expect(project.run(undirected, 'triads')).rejects.toThrow(/is undirected.*motif census of 3/);
    } finally {
      await project.close();
    }
  });
});
