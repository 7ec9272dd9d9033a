import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { motifsOfSize } from '../../electron/analyses/mining/counting/motif-catalogue.ts';
import { comparisonChart, measureGraph } from '../../electron/analyses/mining/comparison-charts.ts';
import { distance, distanceToSegment, layOut } from '../../electron/common/charts/graph-layout.ts';
import { runCharts } from '../../electron/analyses/results.ts';
import { layOutPattern, pictureMarks } from '../../electron/analyses/mining/pattern/marks.ts';
import { parsePattern } from '../../electron/analyses/mining/pattern/parse.ts';
import { patternOfEdges } from '../../electron/analyses/mining/pattern/pattern.ts';
import { presets } from '../../electron/analyses/mining/pattern/presets.ts';
import { drawSvg } from '../../electron/engine/export/pictures.ts';
import { compare, needsOf, questionOf } from '../../renderer/features/compare-graphs/comparison.ts';
import {
  MOST_NEIGHBOURS,
  placeNeighbourhood,
  VIEW,
} from '../../renderer/features/matches/neighbourhood-layout.ts';
import { completeGraph, range } from '../support/references/counting.ts';

const curves = (svg) => svg.match(/ d="M[^"]*Q/g).length;
const closest = (points) =>
  Math.min(...completeGraph(points.length).map(([a, b]) => distance(points[a], points[b])));

describe('pictures of patterns', () => {
  it('of every motif and preset keep each vertex clear of the other vertices and edges', () => {
    const motifs = [3, 4, 5].flatMap(motifsOfSize).map(({ edges }) => patternOfEdges(edges));
    for (const pattern of [
      ...motifs,
      ...[...presets.map(({ text }) => text), 'clique-6', 'star-8'].map(parsePattern),
    ]) {
      const points = layOutPattern(pattern);
      expect(closest(points)).toBeGreaterThan(0.5);
      for (const { from, to } of pattern.edges) {
        for (const point of points.filter((_, at) => at !== from && at !== to))
          expect(distanceToSegment(point, points[from], points[to])).toBeGreaterThan(0.15);
      }
    }
  });

  it('stay inside their box, even with loops, parts and long labels', () => {
    const patterns = fc.integer({ min: 1, max: 12 }).chain((size) =>
      fc.record({
        vertices: fc.array(
          fc.record({
            name: fc.constant('v'),
            label: fc.option(fc.string({ maxLength: 40 }), { nil: undefined }),
          }),
          { minLength: size, maxLength: size },
        ),
        edges: fc.array(fc.record({ from: fc.nat(size - 1), to: fc.nat(size - 1), directed: fc.boolean() })),
      }),
    );
    const property = fc.property(patterns, fc.boolean(), (pattern, named) => {
      const marks = pictureMarks(pattern, { width: 190, height: 104, named });
      expect(marks.edges.map(({ line, arrow }) => line + arrow).join()).not.toMatch(/NaN|Infinity/);
      for (const { x, y, width, radius } of marks.vertices) {
        expect(Math.abs(x - 95) + width / 2).toBeLessThan(95.01);
        expect(Math.abs(y - 52) + radius).toBeLessThan(52.01);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });

  it('shorten labels just enough to leave the edges in sight', () => {
    const pattern = parsePattern('a:Information_Retrieval-b:Databases');
    const [narrow, wide] = [124, 400].map((width) => pictureMarks(pattern, { width, height: 84 }).vertices);
    expect(wide.map(({ text }) => text)).toEqual(['Information_Ret…', 'Databases']);
    expect(narrow[0].text).toMatch(/^Info.*…$/);
    for (const [a, b] of [narrow, wide]) expect(distance(a, b)).toBeGreaterThan((a.width + b.width) / 2);
  });

  it.each([
    'a:person-[transfer]->b:person, b-[transfer]->a, c:bank-["card payment"]->a',
    'a:person-["card payment"]->b:person, b-["card payment"]->c:person, c-[transfer]->d:merchant',
    'a:person-[transfer]-b:person, a-["card payment"]-b',
  ])('keep whole edge labels clear of each other and of the vertices in %s', (text) => {
    const pattern = parsePattern(text);
    const { vertices, edges } = pictureMarks(pattern, { width: 264, height: 168 });
    expect(edges.map(({ label }) => label.text)).toEqual(pattern.edges.map(({ label }) => label));
    const chips = [...vertices, ...edges.map(({ label }) => label)];
    const covers = (a, b) =>
      Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < a.radius + b.radius;
    expect(chips.filter((chip, at) => chips.slice(0, at).some((other) => covers(chip, other)))).toEqual([]);
  });

  it('give each neighbour of a match a line of its own, wherever it is joined', () => {
    const joins = fc.array(fc.subarray([0, 1, 2], { minLength: 1 }), {
      maxLength: MOST_NEIGHBOURS,
      size: 'max',
    });
    const allOnOne = range(3).map((member) => [range(MOST_NEIGHBOURS).map(() => [member])]);
    const property = fc.property(joins, (neighbours) => {
      const edges = neighbours.flatMap((members, at) => members.map((member) => [member, 3 + at]));
      const points = placeNeighbourhood(
        { vertices: range(3 + neighbours.length), edges },
        layOut(3, completeGraph(3)),
      );
      expect(points.filter(({ x, y }) => x > 0 && x < VIEW.width && y > 0 && y < VIEW.height)).toHaveLength(
        3 + neighbours.length,
      );
      expect(closest(points)).toBeGreaterThan(15);
    });
    fc.assert(property, { seed: 1, examples: allOnOne });
  });
});

describe('mining charts', () => {
  const census = (extra) => ({
    analysis: 'motifs',
    status: 'done',
    parameters: { size: 4, randomGraphs: 5 },
    result: {
      motifs: motifsOfSize(4).map(({ name, edges }, at) => ({
        name,
        edges,
        count: ['18446744073709551617', '1000', '1'][at] ?? '0',
        ...extra?.(at),
      })),
    },
  });

  it('draw a census with a picture of each motif, from 0 to past 2^64', async () => {
    const [chart, ...others] = runCharts(census());
    const [, thousand, one, none] = chart.option.series[0].data;
    expect([thousand - one, none, others]).toEqual([expect.closeTo(3), 0, []]);
    expect(one).toBeGreaterThan(0);
    expect(chart.option.tooltip.formatter([{ dataIndex: 0 }])).toContain('18,446,744,073,709,551,617');
    const svg = await drawSvg(chart);
    expect(curves(svg)).toBe(3 + 3 + 4 + 4 + 5 + 6);
    expect(svg).toContain('>0<');
    expect(svg).not.toMatch(/NaN|Infinity/);
  });

  it('add z-scores when there are some, and tell a missing one from 0', async () => {
    const [, chart] = runCharts(
      census((at) => ({ mean: 1, deviation: 1, z: [-17.44, 6040, null][at] ?? (at === 2 ? null : 0) })),
    );
    const svg = await drawSvg(chart);
    for (const text of ['−17.4', '+6K', '–', '0.0', '−10', '1K']) expect(svg).toContain(`>${text}<`);
  });

  it('keep labels as text in exported pictures, with the highest support first', async () => {
    const patterns = range(3000).map((at) => ({ labels: ['<i>&', '{a|b}'], edges: [[0, 1]], support: at }));
    const [support] = runCharts({
      analysis: 'frequent',
      status: 'done',
      parameters: {},
      result: { patterns },
    });
    expect(support.caption).toContain('The top 6 of 3,000');
    expect(support.option.series[0].data[0]).toBe(2999);
    const [match] = runCharts({
      analysis: 'match',
      status: 'done',
      parameters: { pattern: 'a:"<i>&"->b:"{a|b}", b!->a' },
      result: { subgraphs: '1', embeddings: '1', symmetries: '1', notices: [] },
    });
    for (const svg of await Promise.all([support, match].map((chart) => drawSvg(chart)))) {
      expect(svg).toContain('&lt;i&gt;&amp;<');
      expect(svg).toContain('{a|b}<');
    }
    expect(
      runCharts({ analysis: 'frequent', status: 'done', parameters: {}, result: { patterns: [] } }),
    ).toEqual([]);
  });

  it('compare graphs by count, per edge or by share, even one with nothing in it', async () => {
    const graphs = [
      { name: 'small', edges: 400, counts: ['3', '1', '0'] },
      { name: 'huge', edges: 20, counts: [`5${'0'.repeat(400)}`, '0', '0'] },
      { name: 'empty', edges: 0, counts: ['0', '0', '0'] },
    ];
    const texts = (graph, measure) => measureGraph(graph, measure).map(({ text }) => text);
    expect(texts(graphs[0], 'per-edge')).toEqual(['0.0075', '0.0025', '0']);
    expect(texts(graphs[0], 'share')).toEqual(['75%', '25%', '0']);
    expect(texts(graphs[1], 'per-edge')[0]).toBe('2.5e+399');
    for (const measure of ['count', 'per-edge', 'share']) {
      const chart = comparisonChart(
        { title: '', noun: 'Size', shapes: range(3).map((name) => ({ name: String(name) })), graphs },
        measure,
      );
      const [three, one] = chart.option.series[0].data;
      expect(three - one).toBeCloseTo(Math.log10(3));
      expect(one).toBeGreaterThan(0);
      expect(await drawSvg(chart)).not.toMatch(/NaN|Infinity/);
    }
  });
});

describe('a comparison', () => {
  const graph = { name: 'g', summary: { edges: 9 }, labelAttribute: 'role', attributes: [] };
  const run = (analysis, parameters, status = 'done', result = null) => ({
    analysis,
    parameters,
    status,
    result,
  });
  const answers = (question, record) =>
    needsOf({ induced: false, ...question }, graph, [record])[0].run === record;

  it('reuses the count of a pattern however it is spelt, and of no other', () => {
    const reuses = (text, parameters) =>
      answers({ analysis: 'match', status: 'done', patterns: [text] }, run('match', parameters));
    expect(reuses('cycle-4', { pattern: 'x-z, y-w, z-y, w-x' })).toBe(true);
    expect(reuses('triangle', { pattern: 'clique-3', induced: true, label: 'age' })).toBe(true);
    expect(reuses('a:X-b', { pattern: 'p-q:X', label: 'role' })).toBe(true);
    expect(reuses('a:X-b', { pattern: 'a:X-b', label: 'age' })).toBe(false);
    expect(reuses('a:X->b', { pattern: 'a->b:X' })).toBe(false);
    for (const other of [
      { induced: true },
      { anchor: '7' },
      { within: 0 },
      { where: ['e.value > 1'] },
      { pattern: 'path-4' },
      { pattern: 'a--' },
    ])
      expect(reuses('cycle-4', { pattern: 'cycle-4', ...other })).toBe(false);
    expect(questionOf(run('match', { pattern: 'cycle-4', anchor: '7' }))).toBeUndefined();
    expect(questionOf(run('match', { pattern: 'cycle-4', inOrder: true }))).toBeUndefined();
  });

  it('reuses clique counts only if they reach far enough, and prefers a finished run', () => {
    const question = { analysis: 'cliques', largestClique: 5 };
    const given = [
      [{}],
      [{ maxSize: 6 }],
      [{ maxSize: 4 }],
      [{ size: 5 }],
      [{}, 'running'],
      [{ maxSize: 5 }, 'running'],
    ];
    expect(given.map((rest) => answers(question, run('cliques', ...rest)))).toEqual([
      true,
      true,
      false,
      false,
      false,
      true,
    ]);
    const runs = [
      run('cliques', {}, 'done', { counts: { 3: '4', 4: '1' } }),
      run('cliques', { maxSize: 5 }, 'failed'),
    ];
    const rows = [runs, [run('cliques', {}, 'done', { counts: {} })], []].map((own) => ({
      graph,
      needs: needsOf(question, graph, own),
    }));
    expect(compare(question, rows).graphs.map(({ counts }) => counts)).toEqual([
      ['4', '1'],
      ['0', '0'],
    ]);
  });
});
