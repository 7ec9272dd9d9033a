import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { afterAll, it } from 'vitest';
import { evidenceOf } from '../../electron/analyses/mining/evidence/evidence.ts';
import { rowsOfGroup } from '../../electron/analyses/mining/flows/stored-groups.ts';
import { countMatches } from '../../electron/analyses/mining/matching/count.ts';
import { pageOfMatches, streamMatches } from '../../electron/analyses/mining/matching/list.ts';
import { parsePattern } from '../../electron/analyses/mining/pattern/parse.ts';
import { printPattern } from '../../electron/analyses/mining/pattern/print.ts';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { describeMining } from '../support/mining-backends.ts';
import { dice, randomGraph, randomPattern, withJob } from '../support/pattern-cases.ts';
import { dataFile, describeWithData } from '../support/real-data.ts';
import { completeGraph, range } from '../support/references/counting.ts';
import {
  countInOrder,
  embeddingsOf,
  flowsOf,
  fromLowest,
  ringsOf,
} from '../support/references/timed-patterns.ts';
import { Sandbox } from '../support/sandbox.ts';
import { seeded } from '../support/seeded.ts';

const ring = (size) => [...'abcdefgh'.slice(0, size), 'a'].join('->');

/** With ties in time, rows without a time, parallel rows and self-loops. */
function randomPayments(die, size, density) {
  const { labels, arcs } = randomGraph(die, size, density);
  const rows = arcs.map(([from, to, label]) => [
    from,
    to,
    1 + die.below(4),
    die.chance(0.03) ? NaN : die.below(8),
    label,
  ]);
  return { size, labels, rows, directed: true };
}

/** Vertex 0 and a few others have most rows. The times come in any unit and order, and a few are far off or missing. */
function busyPayments(die, size, count, moments) {
  const [start, unit] = die.pick([
    [0, 1],
    [1.7e18, 1024],
    [-3, 0.1],
  ]);
  const random = seeded(die.seed);
  const account = () => Math.floor(size * random() ** 3);
  const time = () =>
    random() < 0.004 ? die.pick([NaN, -1e300, 1e300]) : start + unit * Math.floor(moments * random());
  return { size, unit, rows: range(count).map(() => [account(), account(), 1, time()]), directed: true };
}

function add(sandbox, { size, labels, rows, directed }) {
  const edgeLabels = rows.map((row) => row[4]);
  return sandbox.addGraph(rows, {
    vertices: range(size),
    labels,
    edgeLabels,
    ...(!directed && { directed }),
  });
}

/** Each condition as text, and as a function for the reference. */
function randomConditions({ chance, below, pick }, { labels }, { vertices, edges }) {
  const where = [];
  const [ofVertices, ofRows] = [[], []];
  const tests = {
    everyRow: () => true,
    ownRows: [],
    vertices: (codes) => ofVertices.every((test) => test(codes)),
    rows: (rows, codes) => ofRows.every((test) => test(rows, codes)),
  };
  const present = range(edges.length).filter((at) => !edges[at].absent);
  if (chance(0.3)) {
    where.push(pick(['e.value >= 2', 'weight > 1']));
    tests.everyRow = (row) => row[2] >= 2;
  }
  for (const at of range(edges.length).filter(() => chance(0.15))) {
    where.push(`e${at + 1}.value <= 3`);
    tests.ownRows[at] = (row) => row[2] <= 3;
  }
  for (const at of range(vertices.length).filter(() => chance(0.15))) {
    where.push(`${vertices[at].name}.label is present`);
    ofVertices.push((codes) => labels[codes[at]] !== undefined);
  }
  if (chance(0.2)) {
    const [a, b] = pick(completeGraph(vertices.length));
    where.push(`${vertices[a].name}.label = ${vertices[b].name}.label`);
    ofVertices.push((codes) => labels[codes[a]] !== undefined && labels[codes[a]] === labels[codes[b]]);
  }
  if (chance(0.2)) {
    // No label is an id, so this asks only that the one end have a label.
    const { from, to } = pick(edges);
    where.push(`${vertices[to].name}.label != ${vertices[from].name}.id`);
    ofVertices.push((codes) => labels[codes[to]] !== undefined);
  }
  if (present.length > 1 && chance(0.3)) {
    const at = 1 + below(present.length - 1);
    const [a, b, factor] = [present[at], present[below(at)], pick([1, 0.5])];
    where.push(`e${a + 1}.value >= ${factor} * e${b + 1}.value`);
    ofRows.push((rows) => rows[a][2] >= factor * rows[b][2]);
  }
  return { where, tests, comparesRows: ofRows.length > 0 };
}

async function listed(job) {
  const [width, edges] = [job.pattern.vertices.length, job.rowPlan?.listedEdges.length ?? 0];
  const all = [];
  for await (const { codes, rows } of streamMatches(job))
    for (const at of range(codes.length / width))
      all.push(
        `${codes.slice(at * width, (at + 1) * width)} ${rows?.slice(at * edges, (at + 1) * edges) ?? ''}`,
      );
  return all;
}

describeMining('conditions and time', (backend, { slow }) => {
  const sandbox = new Sandbox({ backend, threads: 3 });
  afterAll(() => sandbox.close());
  const count = async (dataset, query) => (await sandbox.run(dataset, 'match', query)).result;

  async function holdToBruteForce(die) {
    const graph = { ...randomPayments(die, 6, 0.8), directed: die.chance(0.85) };
    const pattern = randomPattern(die, 2 + die.below(3));
    if (die.chance(0.2))
      pattern.edges.push({ ...pattern.edges[0], directed: die.chance(0.5) && pattern.edges[0].directed });
    const { where, tests, comparesRows } = randomConditions(die, graph, pattern);
    const query = {
      pattern: printPattern(pattern),
      where,
      induced: die.chance(0.15) && graph.directed,
      inOrder: die.chance(0.3),
      within: die.chance(0.35) ? die.below(6) : undefined,
      anchor: die.chance(0.15) ? '1' : undefined,
    };
    await compareWithBruteForce(die, graph, pattern, query, { tests, comparesRows });
  }

  async function compareWithBruteForce(die, graph, pattern, query, { tests, comparesRows }) {
    const byRows = comparesRows || query.inOrder || query.within !== undefined;
    const expected = [...embeddingsOf(graph, pattern, query, tests, byRows)];
    const valid = new Set(expected.map(({ vertices, rows }) => `${vertices} ${rows}`));
    const asSet = (text) => String(text.split(' ')[byRows ? 1 : 0].split(',').sort());
    const tuning = {
      milliseconds: die.pick([0, 100]),
      bufferRows: die.pick([7, 1000]),
      decompose: 'if quicker',
    };
    const check = async (job) => {
      const said = JSON.stringify(query);
      const [total, matches] = [await countMatches(job), await listed(job)];
      const symmetries = Number(job.rowPlan?.symmetries ?? job.symmetry.order());
      const sets = new Set([...valid].map(asSet));
      assert.equal(Number(total), byRows ? sets.size : valid.size / symmetries, said);
      assert.equal(new Set(matches.filter((match) => valid.has(match))).size, Number(total), said);
      assert.equal(matches.length, Number(total), said);
      assert.deepEqual(new Set(matches.map(asSet)), sets, said);
    };
    await withJob(sandbox, add(sandbox, graph), query, check, { tuning });
    return valid.size;
  }

  it('counts and lists as brute force does', () =>
    fc.assert(fc.asyncProperty(dice, holdToBruteForce), {
      seed: 21,
      numRuns: slow ? 15 : 150,
    }));

  it('finds the matches of each shape, however its edges are related', () =>
    fc.assert(
      fc.asyncProperty(dice, async (die) => {
        const rows = range(45).map(() => [die.below(6), die.below(6), 1 + die.below(4), die.below(30)]);
        const graph = { size: 6, labels: range(6).map(() => 'X'), rows, directed: true };
        const tests = { everyRow: () => true, ownRows: [], vertices: () => true, rows: () => true };
        const compared = { ...tests, rows: ([first, second]) => first[2] >= second[2] };
        for (const pattern of [
          ring(2),
          ring(3),
          ring(4),
          'a-b-c-a',
          'a->b->d, a->c->d',
          'a->b->c->a, c->d',
        ]) {
          for (const [asked, conditions] of [
            [{ inOrder: true }, { tests }],
            [{ within: 12 }, { tests }],
            [{ where: ['e1.value >= e2.value'] }, { tests: compared, comparesRows: true }],
          ])
            assert.ok(
              await compareWithBruteForce(
                die,
                graph,
                parsePattern(pattern),
                { pattern, ...asked },
                conditions,
              ),
            );
        }
      }),
      { seed: 21, numRuns: slow ? 1 : 2 },
    ));

  it('counts among hubs, long runs of parallel rows and stray times as a plain scan does', () =>
    fc.assert(
      fc.asyncProperty(dice, async (die) => {
        const graph = busyPayments(die, die.pick([12, 300]), 1200, die.pick([60, 5000]));
        const dataset = sandbox.addGraph(graph.rows);
        const span = graph.rows.length / new Set(graph.rows.map((row) => row[3])).size > 5 ? 2 : 150;
        for (const [pattern, times] of [
          ['a->b', 1],
          ['a->b->c', 12],
          ['a->b->a', 12],
          [ring(3), 3],
          [ring(4), 1],
          [ring(5), 1],
          ['a->b, c->b, b->d, a->c', 1],
        ]) {
          const within = times * span * graph.unit;
          const expected = String(countInOrder(graph, parsePattern(pattern), within));
          assert.equal(
            (await count(dataset, { pattern, inOrder: true, within })).subgraphs,
            expected,
            pattern,
          );
        }
      }),
      { seed: 21, numRuns: slow ? 1 : 6 },
    ));

  it('counts the paths through a hub without visiting them', async () => {
    const side = 40_000;
    const dataset = sandbox.addGraph(
      range(2 * side).map((at) => (at < side ? [1 + at, 0, 1, at] : [0, 1 + at - side, 1, at])),
    );
    const { subgraphs } = await count(dataset, { pattern: 'a->b->c', inOrder: true });
    assert.equal(subgraphs, String(side * (side - 1)));
  });

  it('counts once what a symmetry of the conditions repeats', async () => {
    const rows = completeGraph(4).map(([a, b]) => [a, b, 5, 1]);
    const dataset = sandbox.addGraph(rows, { vertices: range(4), labels: ['X', 'X', 'Y', 'Y'] });
    for (const [pattern, where, subgraphs, symmetries] of [
      ['triangle', ['e.value > 1'], 4, 6],
      ['a-b-c-a', ['e1.value > 1', 'e2.value > 1.0', 'e3.value > 1'], 4, 6],
      ['a-b-c', ['a.label = X', 'c.label = X'], 2, 2],
      ['a-b-c', ['a.label != c.label'], 8, 2],
      ['a-b-c-a', ['a.label != b.label'], 8, 2],
      ['a-b-c', ['a.label != b.label', 'b.label != c.label'], 4, 2],
      ['a-b-c-a', ['e1.value >= e2.value'], 4, 1],
      ['a-b-c', ['e.value > 9'], 0, 2],
      ['a-b-c', ['e1.value > 9'], 0, 1],
    ]) {
      const found = await count(dataset, { pattern, where });
      assert.deepEqual([where, +found.subgraphs, +found.symmetries], [where, subgraphs, symmetries]);
    }
  });

  it('shares out the work of one hub, pages through it, and stops on a cancel', async () => {
    const dataset = sandbox.addGraph(range(60).map((at) => [0, 1 + at, 1, at]));
    const query = { pattern: 'a->b, a->c, a->d', within: 59 };
    const { id, result } = await sandbox.run(dataset, 'match', { ...query, participation: true });
    assert.equal(result.subgraphs, String((60 * 59 * 58) / 6));
    const tallies = sandbox.read((reader) =>
      reader.run(id).arrays.open('participation', 'uint64').read(0, 2),
    );
    assert.deepEqual([...tallies], [BigInt(result.subgraphs), (59n * 58n) / 2n]);

    await withJob(sandbox, dataset, { ...query, within: 3 }, async (job) => {
      const whole = await pageOfMatches(job, 1000);
      const first = await pageOfMatches(job, 100);
      const second = await pageOfMatches(job, 100, first.next);
      assert.deepEqual([whole.rows.length, second.next], [3 * 57 + 1, undefined]);
      assert.deepEqual([...first.rows, ...second.rows], whole.rows);
    });

    const cancel = new CancelFlag();
    const stopped = {
      tuning: { milliseconds: 0 },
      cancel,
      report: ({ count: some }) => some && cancel.cancel(),
    };
    await assert.rejects(withJob(sandbox, dataset, query, countMatches, stopped), { code: 'cancelled' });
  });

  it('finds the flows that brute force does', () =>
    fc.assert(
      fc.asyncProperty(dice, async (die) => {
        const graph = randomPayments(die, 7, 0.9);
        const dataset = add(sandbox, graph);
        for (const kind of ['cycle', 'fan-in', 'fan-out', 'scatter-gather']) {
          const query = { kind, within: die.below(7), atLeast: 1 + die.below(3), upTo: 4 };
          const { id: runId, result } = await sandbox.run(dataset, 'flows', query);
          const named = result.groups.map(({ accounts, size }) => [
            kind === 'cycle' ? fromLowest(accounts.map(Number)) : accounts,
            size,
          ]);
          assert.deepEqual(Object.fromEntries(named), flowsOf(graph, query), JSON.stringify(query));
          assert.equal(result.total, Object.keys(flowsOf(graph, query)).length);
          if (result.total === 0) continue;
          // A group's own rows are enough to find it again.
          const { rows } = await sandbox.withSession(dataset, (session) =>
            evidenceOf(session, { runId, rank: 1 }),
          );
          const again = flowsOf({ ...graph, rows: rows.map(({ row }) => graph.rows[row]) }, query);
          assert.equal(again[named[0][0]], named[0][1]);
        }
      }),
      { seed: 21, numRuns: slow ? 3 : 20 },
    ));

  it('finds the flows through hubs, and the rows of each ring', () =>
    fc.assert(
      fc.asyncProperty(dice, async (die) => {
        const graph = busyPayments(die, 8, 2500, 40);
        // The quiet accounts pay the hubs once, and few others.
        for (const source of [8, 9])
          for (const member of [0, 1, 7, 10])
            graph.rows.push([source, member, 1, graph.rows[die.below(50)][3]]);
        graph.rows.push([
          10,
          5,
          1,
          Math.max(...graph.rows.map((row) => row[3]).filter((time) => time < 1e300)),
        ]);
        graph.size = 11;
        const dataset = sandbox.addGraph(graph.rows, { vertices: range(graph.size) });
        const fans = { kind: 'scatter-gather', within: 39 * graph.unit, atLeast: 3 };
        const { groups } = (await sandbox.run(dataset, 'flows', fans)).result;
        assert.deepEqual(
          Object.fromEntries(groups.map(({ accounts, size }) => [accounts, size])),
          flowsOf(graph, fans),
        );

        const query = { kind: 'cycle', within: die.pick([4, 30]) * graph.unit, atLeast: 2, upTo: 4 };
        const { id, result } = await sandbox.run(dataset, 'flows', query);
        const found = await sandbox.withSession(dataset, (session) =>
          result.groups.map(({ accounts }, at) => [
            fromLowest(accounts.map(Number)),
            new Set(rowsOfGroup(session, id, at + 1)),
          ]),
        );
        assert.deepEqual(Object.fromEntries(found), ringsOf(graph, query));
      }),
      { seed: 21, numRuns: slow ? 1 : 4 },
    ));

  describeWithData('real payments and messages', () => {
    const linesOf = (name) =>
      gunzipSync(readFileSync(dataFile(`graphs/${name}`)))
        .toString()
        .trim()
        .split(/\r?\n/);
    const rings = async (dataset, sizes, query) => {
      const counts = [];
      for (const size of sizes)
        counts.push(Number((await count(dataset, { pattern: ring(size), ...query })).subgraphs));
      return counts;
    };

    it('has the counts of amlsim', async () => {
      const dataset = sandbox.addGraph(
        linesOf('amlsim/transactions.csv.gz')
          .slice(1)
          .map((line) => line.split(',')),
      );
      const [where, timed] = [['e.value >= 100'], { inOrder: true, within: 30 }];
      if (!slow) assert.deepEqual(await rings(dataset, [3, 4, 5], { where }), [422, 3293, 27_307]);
      assert.deepEqual(await rings(dataset, [3, 4, 5], { where, ...timed }), [37, 30, 36]);
      assert.deepEqual(await rings(dataset, [3, 4, 5], timed), [177, 114, 36]);
      const groups = async (query) => (await sandbox.run(dataset, 'flows', { where, ...query })).result.total;
      assert.equal(await groups({ kind: 'fan-in', atLeast: 10, within: 7 }), 123);
      assert.equal(await groups({ kind: 'scatter-gather', atLeast: 3, within: 30 }), 10);
    });

    it('has the counts of collegemsg', async () => {
      const dataset = sandbox.addGraph(
        linesOf('collegemsg/CollegeMsg.txt.gz').map((line) => line.split(' ').toSpliced(2, 0, 1)),
      );
      assert.deepEqual(await rings(dataset, [3, 4], { inOrder: true, within: '1h' }), [1653, 3748]);
      assert.deepEqual(await rings(dataset, [3], { inOrder: true, within: '1d' }), [9850]);
    });
  });
});
