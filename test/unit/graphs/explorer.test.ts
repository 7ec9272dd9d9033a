import { afterAll, describe, expect, it } from 'vitest';
import { placeSample } from '../../../electron/analyses/graph/pictures/shape.ts';
import { explore, hubsOf } from '../../../electron/analyses/graph/sampling/explore.ts';
import {
  explorationSchema,
  MOST_SAMPLED_EDGES,
  MOST_SAMPLED_VERTICES,
} from '../../../electron/common/graphs/exploration.ts';
import { samplingNotice } from '../../../electron/common/graphs/graph-sample.ts';
import { saveSample } from '../../../electron/engine/datasets/graphs/save-sample.ts';
import { edgeRows } from '../../../electron/engine/datasets/graphs/edge-rows.ts';
import { contentsOf } from '../../support/dataset-contents.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { seeded } from '../../support/seeded.ts';

const sandbox = new Sandbox();
afterAll(() => sandbox.close());

const upTo = (count) => Array.from({ length: count }, (_, at) => at);
const sampleOf = (dataset, request) =>
  sandbox.withSession(dataset, (session) => explore(session, explorationSchema.parse(request)));
const idsOf = ({ vertices }) => vertices.map(({ id }) => id);
const distinct = (rows) => [...new Set(rows.map(String))].sort();

async function saved(dataset, request) {
  const fields = { project: sandbox.project.snapshot(), exploration: explorationSchema.parse(request) };
  return sandbox.project.addDataset(
    await sandbox.withSession(dataset, (session) => saveSample(session, fields)),
  );
}

function arcsOf({ vertices, edges, types }) {
  return edges.flatMap(({ source, target, bothWays, type }) => {
    const [from, to] = [vertices[source].id, vertices[target].id];
    return [[from, to, types[type]], ...(bothWays ? [[to, from, types[type]]] : [])];
  });
}

/** Rows are [source, target, label], with loops, repeats, opposite arcs and missing labels. */
function randomCase(seed) {
  const random = seeded(seed);
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const vertices = upTo(25).map((at) => `v${at}`);
  const rows = upTo(110).map(() => [pick(vertices), pick(vertices), pick(['a', 'a', 'b', null])]);
  const dataset = sandbox.addGraph(
    rows.map((row) => row.slice(0, 2)),
    {
      vertices,
      labels: vertices.map((id) => `of ${id}`),
      edgeLabels: rows.map(([, , label]) => label ?? undefined),
    },
  );
  const request = {
    from: ['v0', 'v1'].slice(0, pick([1, 2])),
    hops: pick([1, 2, 3]),
    direction: pick(['both', 'out', 'in']),
    edgeLabel: 'label',
    edgeTypes: pick([undefined, ['a'], ['b', 'a']]),
    induced: pick([false, true]),
    seed,
  };
  const followed = rows.filter(
    ([from, to, label]) => from !== to && (request.edgeTypes?.includes(label) ?? true),
  );
  const at = (id) =>
    followed.filter(
      ([from, to]) =>
        (request.direction !== 'in' && from === id) || (request.direction !== 'out' && to === id),
    );
  return { dataset, rows, request, followed, at };
}

describe('a neighbourhood', () => {
  it('is the whole breadth-first search when the fan-out covers it', async () => {
    for (const seed of upTo(15)) {
      const { dataset, rows, request, followed, at } = randomCase(seed * 7919);
      const hops = new Map(request.from.map((id) => [id, 0]));
      const met = [];
      for (const [id, hop] of hops) {
        if (hop === request.hops) continue;
        met.push(...at(id));
        for (const end of at(id).flatMap((row) => row.slice(0, 2)))
          if (!hops.has(end)) hops.set(end, hop + 1);
      }
      const sample = await sampleOf(dataset, { ...request, fanOut: 100 });
      expect(new Map(sample.vertices.map(({ id, hop }) => [id, hop]))).toEqual(hops);
      const within = followed.filter(([from, to]) => hops.has(from) && hops.has(to));
      expect(distinct(arcsOf(sample))).toEqual(distinct(request.induced ? within : met));
      expect(samplingNotice(sample)).toBeUndefined();
      for (const { id, degree } of sample.vertices) {
        const ends = rows.filter((row) => row.slice(0, 2).includes(id)).flatMap((row) => row.slice(0, 2));
        expect(degree).toBe(new Set([id, ...ends]).size - 1);
      }
    }
  });

  it('says which vertices are sampled, and saves exactly what it shows', async () => {
    let sampledVertices = 0;
    for (const seed of upTo(15)) {
      const { dataset, rows, request, at } = randomCase(seed * 104729 + 1);
      const sample = await sampleOf(dataset, { ...request, fanOut: 1 });
      const shown = new Set(arcsOf(sample).map(String));
      for (const { id, hop, sampled } of sample.vertices) {
        expect(sampled).toBe(hop < request.hops && at(id).some((row) => !shown.has(String(row))));
        sampledVertices += sampled;
      }
      if (shown.size === 0) continue;
      const contents = contentsOf(sandbox, await saved(dataset, { ...request, fanOut: 1 }));
      expect(contents.rows.map(({ source, target, label }) => [source, target, label])).toEqual(
        rows.filter((row) => shown.has(String(row))),
      );
      expect(distinct(contents.vertices.map(({ id, label }) => [id, label]))).toEqual(
        distinct(idsOf(sample).map((id) => [id, `of ${id}`])),
      );
    }
    expect(sampledVertices).toBeGreaterThan(10);
  });

  const star = sandbox.addGraph(
    upTo(6000).map((at) => ['hub', at]),
    { vertices: ['lone'], name: 'star' },
  );

  it('grows by a fan-out each time that a vertex is expanded, and leaves out the hidden', async () => {
    const first = idsOf(await sampleOf(star, { from: ['hub'], fanOut: 4 }));
    const more = idsOf(await sampleOf(star, { from: ['hub'], fanOut: 4, expanded: ['hub', 'hub'] }));
    expect([more.length, more.slice(0, 5)]).toEqual([13, first]);
    expect(idsOf(await sampleOf(star, { from: ['hub'], fanOut: 4, hidden: [first[2]] }))).toEqual(
      first.toSpliced(2, 1),
    );
    expect(idsOf(await sampleOf(star, { from: ['hub'], fanOut: 4, seed: 2 }))).not.toEqual(first);
    expect((await saved(star, { from: ['hub', 'lone'], fanOut: 4 })).summary).toMatchObject({
      vertices: 6,
      edges: 4,
    });
    expect(await sandbox.withSession(star, async (session) => hubsOf(session, 2))).toMatchObject([
      { id: 'hub', degree: 6000 },
      { id: '0', degree: 1 },
    ]);
  });

  it('stops at its limits, and says so', async () => {
    const wide = await sampleOf(star, { from: ['hub'], fanOut: MOST_SAMPLED_VERTICES });
    const clique = sandbox.addGraph(upTo(240).flatMap((one) => upTo(one).map((other) => [one, other])));
    const dense = await sampleOf(clique, { from: ['0'], fanOut: 240, induced: true });
    expect([wide.vertices.length, dense.edges.length]).toEqual([MOST_SAMPLED_VERTICES, MOST_SAMPLED_EDGES]);
    for (const sample of [wide, dense]) expect(samplingNotice(sample)).toMatch(/stops at/);
  });

  it('names what is wrong with a request', async () => {
    const { dataset } = randomCase(1);
    await expect(sampleOf(star, { from: ['nobody'] })).rejects.toThrow(
      'star has no vertex with the id "nobody"',
    );
    await expect(sampleOf(dataset, { from: ['v0'], edgeTypes: ['a'] })).rejects.toThrow(
      /choose the attribute/,
    );
    await expect(sampleOf(dataset, { from: ['v0'], edgeLabel: 'label', edgeTypes: ['z'] })).rejects.toThrow(
      /label "z"/,
    );
    await expect(sampleOf(sandbox.addRatings([[1, 2]]), { from: ['1'] })).rejects.toThrow(/user-item graph/);
    await expect(saved(star, { from: ['lone'] })).rejects.toThrow(/no edges/);
  });
});

it.each(['both', 'out', 'in'])(
  'follows the heaviest edges of each type, %s, with repeats added up',
  async (direction) => {
    const random = seeded(5);
    const pick = (count) => Math.floor(random() * count);
    const rows = upTo(400).map(() => [pick(20), pick(20), Math.fround(random() - 0.2), 'ab'[pick(2)]]);
    const dataset = sandbox.addGraph(
      rows.map((row) => row.slice(0, 3)),
      { edgeLabels: rows.map((row) => row[3]) },
    );
    const totals = new Map();
    for (const [source, target, weight, label] of rows.filter(([a, b]) => a !== b)) {
      const other =
        source === 0 && direction !== 'in'
          ? target
          : target === 0 && direction !== 'out'
            ? source
            : undefined;
      if (other !== undefined) totals.set(`${label}${other}`, (totals.get(`${label}${other}`) ?? 0) + weight);
    }
    const ranked = [...totals.keys()].sort((a, b) => totals.get(b) - totals.get(a));
    const wanted = [...'ab'].flatMap((label) => ranked.filter((key) => key[0] === label).slice(0, 3));
    const request = { from: ['0'], fanOut: 3, heaviest: true, edgeLabel: 'label', direction };
    const { vertices, edges, types } = await sampleOf(dataset, request);
    expect(
      edges.map(({ source, target, type }) => types[type] + vertices[source + target].id).sort(),
    ).toEqual(wanted.sort());
    expect(vertices[0].sampled).toBe(true);
  },
);

it('lists the rows of an edge, either way round', async () => {
  const dataset = sandbox.addGraph([
    ['a', 'b', 1.5],
    ['a', 'a', 9],
    ['b', 'c', 9],
    ['b', 'a', 0.1],
    ['a', 'b', 3],
  ]);
  const { names, rows, total } = await sandbox.withSession(dataset, async (session) =>
    edgeRows(session, 0, 1),
  );
  expect([names, total]).toEqual([['a', 'b'], 3]);
  expect(rows.map(({ isForward, values }) => [isForward, ...values])).toEqual([
    [true, 1.5],
    [false, 0.1],
    [true, 3],
  ]);
});

it('keeps vertices near their places when a sample grows', async () => {
  const dataset = sandbox.addGraph(upTo(200).map((at) => [Math.floor(at / 5), at + 1]));
  const place = (expanded, earlier) =>
    sandbox.withSession(dataset, (session) =>
      placeSample(session, explorationSchema.parse({ from: ['0'], hops: 2, expanded }), earlier),
    );
  const first = await place([], { codes: [], positions: [] });
  // Mirrored, so that a fresh layout could not pass.
  const positions = first.positions.map((value) => -value);
  const second = await place(['7'], { codes: first.sample.vertices.map(({ code }) => code), positions });
  const fromCentre = (points) => upTo(positions.length).map((at) => points[at] - points[at % 2]);
  const [before, after] = [positions, second.positions].map(fromCentre);
  const cosine =
    before.reduce((sum, value, at) => sum + value * after[at], 0) /
    Math.hypot(...before) /
    Math.hypot(...after);
  expect(second.sample.vertices).toHaveLength(36);
  expect(cosine).toBeGreaterThan(0.9);
});
