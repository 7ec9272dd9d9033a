import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { CancelFlag } from '../../../electron/common/cancel-flag.ts';
import { similarityOptionsSchema } from '../../../electron/analyses/recommenders/questions/similarity-graph.ts';
import { ratingsGraph } from '../../../electron/engine/datasets/graphs/ratings-graph.ts';
import { similarityGraph } from '../../../electron/engine/datasets/graphs/similarity-graph.ts';
import { importFile } from '../../../electron/engine/import/import-file.ts';
import { withModel } from '../../../electron/engine/runs/model/with-model.ts';
import { contentsOf } from '../../support/dataset-contents.ts';
import { describeWithData, readNumberedRows } from '../../support/real-data.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { seeded } from '../../support/seeded.ts';

const sandbox = new Sandbox();
const { project } = sandbox;
const monitor = { cancel: new CancelFlag(), report() {} };
afterAll(() => sandbox.close());

const graphOf = async ({ id }) =>
  project.addDataset(await ratingsGraph({ project: project.snapshot(), datasetId: id }, monitor));
const subgraphs = async (graph, pattern) => (await sandbox.run(graph, 'match', { pattern })).result.subgraphs;

describe('the user-item graph', () => {
  it('keeps ids apart, the last rating of a pair, and every name and attribute', async () => {
    const write = (name, ...lines) => {
      writeFileSync(path.join(project.folder, name), lines.join('\n'));
      return path.join(project.folder, name);
    };
    const file = write(
      'r.csv',
      'user,item,rating,device',
      '1,1,2,tv',
      '1,user:1,3.7,phone',
      '2,1,5,tv',
      '1,1,4,web',
    );
    const sideTables = [
      {
        describes: 'users',
        name: 'name',
        file: write('u.csv', 'user,name,year,type', '1,Ann,1980,paid', '2,Heat,1990,free'),
      },
      {
        describes: 'items',
        name: 'title',
        file: write('i.csv', 'item,title,year,genre', '1,Heat,1995,Crime'),
      },
    ];
    const options = { kind: 'ratings', attributes: ['device'], sideTables };
    const ratings = project.addDataset(
      await importFile({ file, options, workingFolder: project.folder }, monitor),
    );
    const graph = await graphOf(ratings);
    expect(graph).toMatchObject({
      directed: false,
      labelAttribute: 'type',
      nameAttributes: { vertices: 'name' },
    });
    expect(graph.origin.how).toContain('1 left out');
    const [user, item] = [
      { type: 'user', 'item year': NaN, genre: null },
      { type: 'item', 'user year': NaN, 'user type': null },
    ];
    expect(contentsOf(sandbox, graph)).toEqual({
      rows: [
        { source: 'user:1', target: 'item:user:1', weight: 3.7, rating: 3.7, device: 'phone' },
        { source: 'user:2', target: 'item:1', weight: 5, rating: 5, device: 'tv' },
        { source: 'user:1', target: 'item:1', weight: 4, rating: 4, device: 'web' },
      ],
      vertices: [
        { ...user, id: 'user:1', name: 'Ann', 'user year': 1980, 'user type': 'paid' },
        { ...user, id: 'user:2', name: 'Heat', 'user year': 1990, 'user type': 'free' },
        { ...item, id: 'item:1', name: 'Heat', 'item year': 1995, genre: 'Crime' },
        { ...item, id: 'item:user:1', name: null, 'item year': NaN, genre: null },
      ],
    });
    await expect(graphOf(graph)).rejects.toThrow(/a graph already/);
  });

  it('takes ratings without values', async () => {
    const graph = await graphOf(
      sandbox.addRatings([
        ['a', 'a'],
        ['a', 'b'],
        ['a', 'a'],
      ]),
    );
    expect(contentsOf(sandbox, graph).rows).toEqual([
      { source: 'user:a', target: 'item:b' },
      { source: 'user:a', target: 'item:a' },
    ]);
  });
});

describeWithData('the user-item graph of real ratings', () => {
  it('can be mined by vertex and edge label', async () => {
    const rows = readNumberedRows('ratings/ml-latest-small/ratings.csv').map(([line]) =>
      line.split(',', 3).map(Number),
    );
    const graph = await graphOf(sandbox.addRatings(rows));
    expect(graph.summary).toEqual({ vertices: 610 + 9724, edges: 100_836, selfLoops: 0, merged: 0 });
    const tally = (rating) => {
      const counts = new Map();
      for (const [, item, value] of rows) if (value === rating) counts.set(item, (counts.get(item) ?? 0) + 1);
      return counts;
    };
    const [loved, hated] = [tally(5), tally(0.5)];
    const quarrels = [...loved].reduce((sum, [item, count]) => sum + count * (hated.get(item) ?? 0), 0);
    expect(await subgraphs(graph, 'a:user-[5]-i:item, b:user-[0.5]-i')).toBe(String(quarrels));
    expect(await subgraphs(graph, 'triangle')).toBe('0');
  });
});

describe('the similarity graph', () => {
  it('joins each item to those with the greatest cosine', async () => {
    const random = seeded(3);
    const rows = Array.from({ length: 1500 }, () =>
      [random() * 80, random() ** 3 * 90, 1 + random() * 5].map(Math.floor),
    );
    const dataset = sandbox.addRatings(rows);
    const run = await sandbox.run(dataset, 'als', { factors: 5, iterations: 3 });
    const items = sandbox.read((reader) => {
      const { arrays } = reader.run(run.id);
      const [factors, counts] = [
        arrays.open('item-factors', 'float32').read(),
        arrays.open('item-counts', 'int32').read(),
      ];
      const ids = reader.dataset(dataset.id).ids('items').slice();
      return ids.map((id, at) => ({
        id,
        count: counts[at],
        vector: [...factors.subarray(5 * at, 5 * at + 5)],
      }));
    });
    const cosine = ({ vector: a }, { vector: b }) =>
      a.reduce((sum, value, at) => sum + value * b[at], 0) / Math.hypot(...a) / Math.hypot(...b);
    const make = (options) => {
      const request = { project: project.snapshot(), runId: run.id, options };
      return withModel(request, { workspace: sandbox.workspace, monitor }, (model) =>
        similarityGraph(model, request),
      );
    };

    for (const given of [
      {},
      { neighbours: 3, mutual: true },
      { neighbours: 100, minRatings: 12, minSimilarity: 0.4 },
    ]) {
      const options = similarityOptionsSchema.parse(given);
      const members = items.filter(({ count }) => count >= options.minRatings);
      const nearest = new Map(
        members.map((item) => {
          const others = members.filter(
            (other) => other !== item && cosine(item, other) >= options.minSimilarity,
          );
          return [
            item,
            others.sort((a, b) => cosine(item, b) - cosine(item, a)).slice(0, options.neighbours),
          ];
        }),
      );
      const expected = new Map();
      for (const [item, others] of nearest) {
        for (const other of others.filter((one) => !options.mutual || nearest.get(one).includes(item)))
          expected.set(String([item.id, other.id].sort()), cosine(item, other));
      }
      const contents = contentsOf(sandbox, project.addDataset(await make(options)));
      const keyOf = ({ source, target }) => String([source, target].sort());
      expect(members.length).toBeLessThan(items.length);
      expect(contents.vertices).toEqual(members.map(({ id, count }) => ({ id, 'training ratings': count })));
      expect(contents.rows.map(keyOf).sort()).toEqual([...expected.keys()].sort());
      for (const row of contents.rows) expect(row.weight).toBeCloseTo(expected.get(keyOf(row)), 5);
    }
    await expect(make(similarityOptionsSchema.parse({ minRatings: 9999 }))).rejects.toThrow(
      /Fewer than two items/,
    );
    await expect(make(similarityOptionsSchema.parse({ minSimilarity: 1 }))).rejects.toThrow(/No two items/);

    const { id: runId } = await sandbox.run(dataset, 'item-neighbours', {});
    const request = { project: project.snapshot(), runId, options: similarityOptionsSchema.parse({}) };
    const { origin } = await withModel(request, { workspace: sandbox.workspace, monitor }, (model) =>
      similarityGraph(model, request),
    );
    expect(origin.how).toMatch(/the cosine of their users/);
  });
});
