import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { binomial } from '../../electron/analyses/mining/counting/binomial.ts';
import { zScore } from '../../electron/analyses/mining/chance.ts';
import { formatResult } from '../../electron/cli/format-result.ts';
import {
  completeGraph,
  edgeText,
  listCliques,
  listMotifs,
  starGraph,
} from '../support/references/counting.ts';
import { Sandbox } from '../support/sandbox.ts';
import { shownTables } from '../../electron/analyses/results.ts';

const sandbox = new Sandbox();
afterAll(() => sandbox.close());

describe('counting', () => {
  it('agrees with listing on any small graph', async () => {
    const graphs = fc
      .integer({ min: 2, max: 11 })
      .chain((vertices) => fc.shuffledSubarray(completeGraph(vertices)));
    const property = fc.asyncProperty(graphs, fc.integer({ min: 3, max: 5 }), async (edges, size) => {
      const graph = sandbox.addGraph(edges);
      const { motifs } = (await sandbox.run(graph, 'motifs', { size })).result;
      const found = motifs
        .filter(({ count }) => count !== '0')
        .map((motif) => [edgeText(motif.edges), motif.count]);
      expect(Object.fromEntries(found)).toEqual(listMotifs(edges, size));
      const { counts } = (await sandbox.run(graph, 'cliques', { size: size + 1 })).result;
      expect(counts).toEqual({ [size + 1]: String(listCliques(edges)[size + 1] ?? 0) });
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });

  it('has binomials that follow Pascal, and are 0 outside his triangle', () => {
    const property = fc.property(fc.nat(300), fc.integer({ min: -2, max: 303 }), (n, k) => {
      expect(binomial(n + 1, k)).toBe(binomial(n, k) + binomial(n, k - 1));
    });
    fc.assert(property, { seed: 1 });
    expect([binomial(0, 0), binomial(3, 4), binomial(3, -1)]).toEqual([1n, 0n, 0n]);
  });

  it('keeps a small spread among counts that a double cannot tell apart', () => {
    const base = 2n ** 70n;
    expect(zScore(base + 10n, [base + 2n, base + 4n, base + 6n])).toMatchObject({ deviation: 2, z: 3 });
  });
});

describe('the tables of counts', () => {
  async function printed(edges, analysis, parameters) {
    return formatResult(await sandbox.run(sandbox.addGraph(edges), analysis, parameters));
  }

  it('name the largest clique only when it is known', async () => {
    expect(await printed(completeGraph(20), 'cliques', {})).toMatch(
      / 3 +1,140\n[^]*largest clique has 20 vertices/,
    );
    expect(await printed(completeGraph(5), 'cliques', { maxSize: 6 })).toMatch(/largest clique has 5/);
    for (const parameters of [{ maxSize: 5 }, { size: 4 }])
      expect(await printed(completeGraph(5), 'cliques', parameters)).not.toMatch(/largest/);
  });

  it('print and export a census with pattern text', async () => {
    expect(await printed(starGraph(50), 'motifs', { size: 3 })).toMatch(/3-path +a-b, a-c +1,225\n/);
    const run = await sandbox.run(sandbox.addGraph(starGraph(4)), 'motifs', { size: 3, randomGraphs: 2 });
    const [table] = shownTables(run);
    expect(table.columns.map(({ name, type }) => `${name} ${type}`).join()).toBe(
      'motif text,pattern text,count count,mean number,deviation number,z number',
    );
    expect(table.rows[0]).toEqual(['3-path', 'a-b, a-c', '6', 6, 0, null]);
  });
});
