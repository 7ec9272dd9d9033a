import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { afterAll, describe, expect, it } from 'vitest';
import { runCommand } from '../../../electron/analyses/run-command.ts';
import { arcFacts } from '../../../electron/common/graphs/direction.ts';
import { migrate } from '../../../electron/engine/project/migrate.ts';
import { openProject } from '../../../electron/library/index.ts';
import { weft, weftResult } from '../../support/cli.ts';
import { useImporter } from '../../support/importing.ts';
import { dataFile, describeWithData } from '../../support/real-data.ts';

const { folder, write, load, record } = useImporter();
const project = await openProject();
afterAll(() => project.close());

const GML =
  'graph [ directed 1 node [ id 1 ] node [ id 2 ] node [ id 3 ] edge [ source 1 target 2 ] edge [ source 2 target 3 ] ]';
const LOOPED = 'a b\nb c\nc a\nb b\n';
const rounded = ({ scores }) => scores.map(({ id, score }) => `${id} ${score.toFixed(4)}`).join(', ');
const rank = async (text, parameters) =>
  (await project.run(await project.load(write(text), { kind: 'graph' }), 'pagerank', parameters)).result;

describe('import', () => {
  it.each([
    [GML, true, 'file'],
    [GML.replace('directed 1', 'directed 0'), false, 'file'],
    ['# Directed graph: web.txt\n1\t2\n2\t3', true, 'file'],
    ['# Undirected graph: com.txt\n# FromNodeId\tToNodeId\n1\t2\n2\t1\n2\t3', false, 'file'],
    ['% asym unweighted\n1 2\n2 3', true, 'file'],
    ['from,to\n1,2\n2,3', true, 'header'],
    ['Sender,Receiver\n1,2\n2,3', true, 'header'],
    ['from_account,to_account\n1,2\n2,3', true, 'header'],
    ['1 2\n2 1\n2 3', true, 'pairs'],
    ['source,target\n1,2\n2,3', undefined, undefined],
    ['1 2\n2 1\n2 3\n3 2\n3 3', undefined, undefined],
    ['1 2\n1 2\n2 3', undefined, undefined],
  ])('settles the direction of %j', async (text, directed, from) => {
    const graph = (await load(text, { kind: 'graph' })).record;
    expect([graph.directed, graph.directionFrom]).toEqual([directed, from]);
    const chosen = (await load(text, { kind: 'graph', directed: !directed })).record;
    expect([chosen.directed, chosen.directionFrom]).toEqual([!directed, 'user']);
  });

  it('counts arcs as a set does, and calls only the same arc again a repeat', async () => {
    const arcs = fc.array(fc.tuple(fc.nat(5), fc.nat(5)), { minLength: 1, maxLength: 30 });
    for (const rows of fc.sample(arcs, { seed: 3, numRuns: 60 })) {
      const lines = rows.map((row) => row.join(','));
      const graph = await load(`source,target\n${lines.join('\n')}`, { kind: 'graph', directed: true });
      const distinct = new Set(lines.filter((line) => line[0] !== line[2]));
      const mutual = [...distinct].filter((line) => distinct.has([...line].reverse().join(''))).length;
      const repeats = lines.flatMap((line, at) =>
        distinct.has(line) && lines.indexOf(line) < at ? at + 2 : [],
      );
      expect(arcFacts(graph.record)).toEqual({
        arcs: distinct.size,
        reciprocity: mutual && mutual / distinct.size,
      });
      expect([graph.findings['repeated-arc'] ?? [], graph.findings['repeated-edge']]).toEqual([
        repeats,
        undefined,
      ]);
    }
  });
});

// The scores are NetworkX's.
describe('PageRank', () => {
  it('follows the arcs of a directed graph, and says so', async () => {
    const result = await rank(GML);
    expect([rounded(result), result.directed]).toEqual(['3 0.4744, 2 0.3412, 1 0.1844', true]);
    const ignoring = await rank(GML, { directed: false });
    expect([ignoring.scores[0].id, ignoring.directed]).toEqual(['2', false]);
  });

  it('counts self-loops, except on the simple graph that turning direction off asks for', async () => {
    expect(rounded(await rank(LOOPED, { directed: true }))).toBe('b 0.4801, a 0.2659, c 0.2540');
    expect(rounded(await rank(LOOPED))).toMatch(/^b 0.4161, . 0.2920, . 0.2920$/);
    expect(rounded(await rank(LOOPED, { directed: false }))).toMatch(/^(. 0.3333,? ?){3}$/);
  });

  it('weighs rows by their repeats, and refuses weights only where they would change nothing', async () => {
    const weighted = { weighted: true };
    expect(rounded(await rank('a b\na b\na c\n', weighted))).toBe(
      rounded(await rank('a b 2\na c 1\n', weighted)),
    );
    expect((await rank('a b\nb a\na c\n', { ...weighted, directed: false })).scores[1].id).toBe('b');
    for (const text of ['a b\na c\n', 'a b\nb a\na c\n', 'a b\nb a\na c\nc a\n'])
      await expect(rank(text, weighted)).rejects.toThrow('weights would change nothing');
  });
});

describe('the command', () => {
  it('shows the direction and why, and corrects that of a project’s graph without touching its runs', async () => {
    const [data, file] = [write('a b\nb a\nb c\n', 'talk.txt'), `${folder}/talk.weft`];
    const { stdout, stderr } = await weft('inspect', data, '--project', file);
    expect(stdout).toMatch(/Direction +Directed, since some pairs appear both ways[^]*Arcs +3/);
    expect(stderr).not.toContain('merged');
    const arcs = ['match', file, '--pattern', 'x->y', '--project', file];
    expect((await weft(...arcs)).stderr).toContain('following direction');
    expect((await weftResult(...arcs, '--no-directed')).subgraphs).toBe('4');
    expect((await weftResult(...arcs, '--dataset', 'talk')).subgraphs).toBe('3');
    expect(await weftResult('inspect', file, '--dataset', 'talk (undirected)')).toMatchObject({
      directed: false,
      directionFrom: 'user',
    });
    expect((await weft('show', file, '--run', 'Pattern count 1')).stdout).toContain('following direction');
    await weftResult('export', file, '--out', `${folder}/talk.html`);
    expect(readFileSync(`${folder}/talk.html`, 'utf8')).toMatch(/following direction[^]*on undirected edges/);
    expect((await weft('cliques', data)).stderr).toContain('ignoring direction');
  });
});

it('gives a run of format 1 the command that repeats it', async () => {
  const attributes = ['label', 'value'].map((name) => ({ owner: 'vertices', name, type: 'text' }));
  const graph = {
    ...(await load(`from to\n${LOOPED}`)).record,
    attributes,
    nameAttributes: { vertices: 'label' },
  };
  const runs = [
    ['pagerank', { directed: false }],
    ['pagerank', { directed: true }],
    ['match', { pattern: 'a:"[x>1]"-[value>100]->b' }],
  ].map(([analysis, parameters]) => ({
    analysis,
    parameters,
    datasetId: graph.id,
    requested: { backend: 'auto' },
  }));
  const contents = migrate({ datasets: [graph], runs }, 1);
  expect(
    contents.runs.map((run) => runCommand(run, contents, 'p.weft').split(' --dataset data ')[1]),
  ).toEqual([
    '--no-directed --no-self-loops',
    '--directed --no-self-loops',
    `--pattern 'a:"[x>1]"-["value>100"]->b' --label label`,
  ]);
});

it('exports a graph of unstated direction as the undirected graph that it is ranked as', async () => {
  const [file, out] = [`${folder}/plain.weft`, `${folder}/plain.graphml`];
  const { scores } = await weftResult('pagerank', write('a b\nb c\n', 'plain.txt'), '--project', file);
  await weftResult('export', file, '--out', out);
  expect((await weftResult('pagerank', out)).scores).toEqual(scores);
});

describeWithData('real graphs', () => {
  it('finds the arcs of polblogs', async () => {
    const facts = arcFacts(await record(dataFile('graphs/polblogs/polblogs.gml')));
    expect(facts).toEqual({ arcs: 19_022, reciprocity: expect.closeTo(0.24256, 5) });
  });

  it('weighs collegemsg by its messages', async () => {
    const graph = await project.load(dataFile('graphs/collegemsg/CollegeMsg.txt.gz'), { kind: 'graph' });
    const { result } = await project.run(graph, 'pagerank', { weighted: true, top: 3 });
    expect(rounded(result)).toBe('32 0.0069, 323 0.0068, 372 0.0061');
  });
});
