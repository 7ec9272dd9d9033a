import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { Resvg } from '@resvg/resvg-js';
import fc from 'fast-check';
import sax from 'sax';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { edgesAmong } from '../../../electron/analyses/graph/pictures/edges.ts';
import { usualPicture } from '../../../electron/analyses/graph/pictures/defaults.ts';
import { CancelFlag } from '../../../electron/common/cancel-flag.ts';
import { Camera } from '../../../electron/common/pictures/camera.ts';
import { placeLabels } from '../../../electron/common/pictures/labels.ts';
import { pictureSchema } from '../../../electron/common/pictures/picture.ts';
import { boundsOf } from '../../../electron/common/pictures/scene.ts';
import { sceneOf } from '../../../electron/engine/datasets/graphs/scene.ts';
import { sceneSvg } from '../../../electron/engine/export/graphs/svg.ts';
import { writeExport } from '../../../electron/engine/export/offers.ts';
import { excuses } from '../../../resources/scripts/excuses.ts';
import { weft, weftResult } from '../../support/cli.ts';
import { placesOf } from '../../support/layout-quality.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { quietMonitor } from '../../support/saved-projects.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const HOSTILE = '</text><script>"a"&';
const upTo = (count) => Array.from({ length: count }, (_, at) => at);
const clique = (names) => names.flatMap((a, at) => names.slice(0, at).map((b) => [a, b, 1 + at / 2]));
const team = (letter, size) => upTo(size).map((at) => letter + at);
/** Three teams in a row, and a vertex on its own. */
const teams = [team('a', 8), team('b', 6), [...team('c', 4), HOSTILE]];
const edges = [...teams.flatMap(clique), ['a0', 'b0', 1], ['a1', 'b0', 1], ['b1', 'c0', 1]];

const at = useTemporaryFolder();
const sandbox = new Sandbox();
let dataset, layout, usual;
beforeAll(async () => {
  dataset = sandbox.addGraph(edges, { vertices: [...teams.flat(), 'alone'], name: HOSTILE });
  await sandbox.run(dataset, 'communities');
  await sandbox.run(dataset, 'layout', { seed: 9 });
  layout = await sandbox.run(dataset, 'layout');
  usual = usualPicture(dataset, sandbox.project.contents.runs);
});
afterAll(() => sandbox.close());

function scene(changes, mostEdges) {
  const request = {
    project: sandbox.project.snapshot(),
    picture: pictureSchema.parse({ ...usual, ...changes }),
    mostEdges,
  };
  return sandbox.withSession(dataset, (session) => sceneOf(session, request));
}

async function exported(subject, name, format) {
  const request = {
    project: sandbox.project.snapshot(),
    projectName: 'p',
    subjectId: subject?.id,
    name,
    format,
    file: at(`out.${format}`),
  };
  await writeExport(request, { monitor: quietMonitor(), workspace: sandbox.workspace, emit() {} });
  return readFileSync(request.file, 'utf8');
}

const pairsOf = ({ ends, names }) =>
  upTo(ends.length / 2)
    .map((edge) => [names[ends[2 * edge]], names[ends[2 * edge + 1]]].sort().join())
    .sort();
const colourOf = ({ names, fills, colours }, name) => colours[fills[names.indexOf(name)]];

describe('a scene', () => {
  it('has every edge, a colour for each community, and the latest layout', async () => {
    const whole = await scene();
    expect(pairsOf(whole)).toEqual(edges.map(([a, b]) => [a, b].sort().join()).sort());
    expect(teams.map((members) => new Set(members.map((name) => colourOf(whole, name))).size)).toEqual([
      1, 1, 1,
    ]);
    expect(whole.legends[0].swatches.map(({ name, count }) => `${name}: ${count}`)).toEqual([
      '1: 8',
      '2: 6',
      '3: 5',
      '1 other: 1',
    ]);
    const [xs, ys] = placesOf(sandbox, layout);
    expect([...whole.positions]).toEqual([...whole.codes].flatMap((code) => [xs[code], -ys[code]]));
    expect([...whole.radii]).toEqual([...whole.radii].sort((a, b) => b - a));
  });

  it('keeps a community’s colour when it is opened on its own', async () => {
    const part = await scene({ shows: { kind: 'vertices' }, where: ['Community = 2'] });
    expect(part.names.toSorted()).toEqual(teams[1]);
    expect(part.ends).toHaveLength(2 * 15);
    expect(colourOf(part, 'b0')).toBe(colourOf(await scene(), 'b0'));
  });

  it('shows the groups, with wider lines for more edges', async () => {
    const groups = await scene({ shows: { kind: 'groups' } });
    expect(groups.names).toEqual(['1 · a0', '2 · b0', '3 · c0', '4 · alone']);
    expect([...groups.ends]).toEqual([0, 1, 1, 2]);
    expect(groups.widths[0]).toBeGreaterThan(groups.widths[1]);
    await expect(scene({ shows: { kind: 'groups' }, colour: 'degree' })).rejects.toThrow(
      'needs a colour that names groups',
    );
  });

  it('makes the edges along a path bold', async () => {
    const exploration = { from: ['a2', 'a0', 'a1', 'b0'], hops: 0, induced: true };
    const { ends, names, widths } = await scene({
      shows: { kind: 'sample', exploration, paths: [['a2', 'a0', 'b0']] },
    });
    expect(widths).toHaveLength(5);
    expect(pairsOf({ names, ends: ends.filter((_, end) => widths[end >> 1] > 1) })).toEqual([
      'a0,a2',
      'a0,b0',
    ]);
  });

  it('says so when it draws only a share of the edges', async () => {
    const thinned = await scene({}, 20);
    expect([thinned.ends.length / 2, thinned.notice]).toEqual([20, 'These are an even share of 56 edges.']);
  });

  it('finds the edges among any vertices', async () => {
    const pairs = fc.array(fc.tuple(fc.nat(11), fc.nat(11)), { minLength: 1, maxLength: 50 });
    const property = fc.asyncProperty(pairs, fc.shuffledSubarray(upTo(12)), async (rows, codes) => {
      const graph = sandbox.addGraph(rows, { vertices: upTo(12) });
      const { ends } = await sandbox.withSession(graph, async ({ views, dataset: open, cancel }) =>
        edgesAmong(views.simpleGraph(open), Int32Array.from(codes), 100, cancel),
      );
      const wanted = rows.filter(([a, b]) => a !== b && codes.includes(a) && codes.includes(b));
      expect(pairsOf({ ends, names: codes })).toEqual(
        [...new Set(wanted.map((pair) => pair.toSorted().join()))].sort(),
      );
      sandbox.project.delete([graph.id]);
    });
    await fc.assert(property, { seed: 1, numRuns: 20 });
  });
});

it('no name covers another or leaves the picture, in a crowd or not', () => {
  const vertex = fc.tuple(fc.nat(300), fc.nat(200), fc.string({ minLength: 1, maxLength: 40 }));
  const property = fc.property(
    fc.array(vertex, { minLength: 1, maxLength: 600, size: 'max' }),
    (vertices) => {
      const positions = Float32Array.from(vertices.flatMap(([x, y]) => [x, y]));
      const drawn = {
        positions,
        bounds: boundsOf(positions),
        radii: new Float32Array(vertices.length).fill(3),
        names: vertices.map(([, , name]) => name),
      };
      const camera = Object.assign(new Camera(), { width: 800, height: 500 });
      camera.fit(drawn);
      const labels = placeLabels(drawn, camera, { height: 12, widthOf: (text) => 7 * text.length });
      const covers = (a, b) =>
        Math.abs(a.x - b.x) < 3.5 * (a.text.length + b.text.length) && Math.abs(a.y - b.y) < 12;
      const isInside = ({ x, y, text }) =>
        Math.abs(x - 400) + 3.5 * text.length <= 400 && Math.abs(y - 250) + 6 <= 250;
      return (
        labels.length > 0 &&
        labels.every((a, place) => isInside(a) && !labels.slice(0, place).some((b) => covers(a, b)))
      );
    },
  );
  fc.assert(property, { seed: 1, numRuns: 30 });
});

describe('a picture', () => {
  it('keeps names as text, and has a line for each edge and a disc for each vertex', async () => {
    const [tags, texts, parser] = [[], [], sax.parser(true)];
    parser.onopentag = ({ name }) => tags.push(name);
    parser.ontext = (text) => texts.push(text);
    parser.onerror = (error) => expect.fail(error.message);
    parser.write(await exported(layout, 'picture', 'svg')).close();
    expect(['line', 'circle', 'script'].map((name) => tags.filter((tag) => tag === name).length)).toEqual([
      56, 20, 0,
    ]);
    expect(texts.filter((text) => text === HOSTILE).length).toBeGreaterThan(1);
  });

  it.each([undefined, { x: 2, y: 2, width: 3, height: 2 }])(
    'looks the same with its edges as a bitmap, in the view %j',
    async (view) => {
      const drawn = await scene();
      const pixels = (shown, mostLines) => {
        const svg = sceneSvg(shown, {
          title: '',
          picture: { theme: 'dark', labels: 0, view },
          mostLines,
          cancel: new CancelFlag(),
        });
        return new Resvg(svg, { font: { loadSystemFonts: false } }).render().pixels;
      };
      const distance = (a, b) => a.reduce((sum, value, place) => sum + Math.abs(value - b[place]), 0);
      const [lines, bitmap] = [Infinity, 0].map((most) => pixels(drawn, most));
      const bare = pixels({ ...drawn, strengths: new Float32Array() }, Infinity);
      expect(distance(lines, bitmap)).toBeLessThan(0.5 * distance(lines, bare));
    },
  );

  it('joins the report, which says so if its run has gone', async () => {
    const count = async () =>
      (await exported(undefined, 'report', 'html'))
        .match(/aria-label="[^"]*: \d+ (vertices|groups)/g)
        .map((label) => label.split(': ')[1]);
    expect(await count()).toEqual(['20 vertices']);
    const gone = await sandbox.run(dataset, 'layout');
    const pictures = [
      { shows: { kind: 'groups' } },
      { where: ['Degree > 6'] },
      { shows: { kind: 'vertices', layoutId: gone.id } },
    ];
    sandbox.project.editDataset(dataset.id, {
      pictures: pictures.map((one) => pictureSchema.parse({ ...usual, ...one })),
    });
    sandbox.project.delete([gone.id]);
    await sandbox.reopen();
    expect(await count()).toEqual(['4 groups', '9 vertices']);
    expect(readFileSync(at('out.html'), 'utf8')).toContain('A picture is left out');
  });
});

const READ_BACK = `import json, sys, igraph, networkx as nx
graphml, gexf, other = nx.read_graphml(sys.argv[1]), nx.read_gexf(sys.argv[2]), igraph.Graph.Read_GraphML(sys.argv[1])
weight = lambda graph: graph.size(weight='weight')
print(json.dumps([
  [{n: [d['Community'], d['x'], d['y']] for n, d in graphml.nodes(data=True)}, weight(graphml)],
  [{n: [d['Community'], d['viz']['position']['x'], d['viz']['position']['y']] for n, d in gexf.nodes(data=True)}, weight(gexf)],
  [{v['id']: [v['Community'], v['x'], v['y']] for v in other.vs}, sum(other.es['weight'])]]))`;
const python = ['/usr/bin/python3', 'python3'].find(
  (file) => spawnSync(file, ['-c', 'import igraph, networkx']).status === 0,
);

it.skipIf(!python)(
  `NetworkX and igraph read the results and positions back${python ? '' : ` (${excuses.noDevice})`}`,
  async () => {
    for (const format of ['graphml', 'gexf']) await exported(dataset, 'graph', format);
    const { stdout, stderr } = spawnSync(python, ['-c', READ_BACK, at('out.graphml'), at('out.gexf')], {
      encoding: 'utf8',
    });
    expect(stdout, stderr).not.toBe('');
    const [xs, ys] = placesOf(sandbox, layout);
    const wanted = [...teams, ['alone']].flatMap((members, group) =>
      members.map((name) => [name, group + 1]),
    );
    for (const [vertices, weight] of JSON.parse(stdout)) {
      // igraph leaves an ampersand in an id escaped.
      const read = Object.entries(vertices).map(([name, values]) => [
        name.replace('&#38;', '&'),
        ...values.map(Math.fround),
      ]);
      expect(read).toEqual(wanted.map((vertex, code) => [...vertex, xs[code], ys[code] || 0]));
      expect(weight).toBe(edges.reduce((sum, edge) => sum + edge[2], 0));
    }
  },
);

describe('weft draw', () => {
  const edgeList = () => (
    writeFileSync(
      at('teams.txt'),
      edges
        .slice(0, 43)
        .map(([a, b]) => `${a} ${b}\n`)
        .join('') + 'a0 b0\n',
    ),
    at('teams.txt')
  );

  it('draws a bare edge list by community, and reuses a project’s runs', async () => {
    const words = ['--out', at('teams.svg'), '--project', at('teams.weft')];
    expect(await weftResult('draw', edgeList(), '--size', 'betweenness', ...words)).toMatchObject({
      vertices: 14,
      edges: 44,
    });
    const svg = readFileSync(at('teams.svg'), 'utf8');
    expect(new Set(svg.match(/(?<=<circle [^>]*fill=")#\w+/g)).size).toBe(2);
    expect(svg).toContain('Size: Betweenness');
    expect(
      await weftResult('draw', at('teams.weft'), '--where', 'Community = 2', '--report', ...words),
    ).toMatchObject({ vertices: 6, edges: 15 });
    const { runs } = await weftResult('show', at('teams.weft'));
    expect(runs.map(({ analysis }) => analysis)).toEqual(['communities', 'centrality', 'layout']);
  });

  it('draws a neighbourhood as a PNG', async () => {
    expect(await weftResult('draw', edgeList(), '--from', 'b1', '--out', at('b1.png'))).toMatchObject({
      vertices: 6,
      edges: 5,
    });
    const png = readFileSync(at('b1.png'));
    expect([png.toString('latin1', 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([
      'PNG',
      2560,
      1440,
    ]);
  });

  it.each([
    [['--out', 'x.jpg'], 'written as .png or .svg'],
    [['--colour', 'shoe'], 'no column called "shoe"'],
    [['--where', 'Degree > 99'], 'No vertex passes'],
    [['--hops', '2'], 'only with --from'],
  ])('refuses %j', async (words, reason) => {
    const { status, stderr } = await weft('draw', edgeList(), '--out', at('x.svg'), ...words);
    expect([status, stderr]).toEqual([2, expect.stringContaining(reason)]);
  });
});
