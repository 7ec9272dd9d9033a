import { describe, expect, it } from 'vitest';
import { useImporter } from '../../support/importing.ts';
import { graphSamples } from './samples.ts';

const { load, refusal, write } = useImporter();
const ends = ({ rows }) => rows.map(([source, target]) => `${source}>${target}`).join(' ');

describe('edge lists', () => {
  it.each([
    ['1 2\n1 3\n2 3\n2 2', [3, 3, 1, 0], { 'self-loop': [4] }],
    ['0 1\n1 0\n1 2\n2 0', [3, 3, 0, 1], {}],
    ['1 2\n2 10\n10 1', [3, 3, 0, 0], {}],
    ['# Nodes: 3\n0 1\n1 2\n2 0', [3, 3, 0, 0], { comment: [1] }],
    ['x#a x#b\nx#b x#c', [3, 2, 0, 0], {}],
    ['\ufeffSource; Target\n"a";"b"\n"a";"c"\n"c";"d"', [4, 3, 0, 0], {}],
    ['#a #b\n#b #c\n# end', [3, 2, 0, 0], { comment: [3] }],
    ['u v\nv w', [3, 2, 0, 0], {}],
    ['u v\n1 2', [2, 1, 0, 0], {}],
    ['user1 user2\nuser2 user3', [3, 2, 0, 0], {}],
    ['a 1\n1 2\n2 a', [3, 3, 0, 0], {}],
    ['Ann Lee,Bob Ray\nBob Ray,Cy', [3, 2, 0, 0], {}],
    ['a -> b\nb -> c', [3, 2, 0, 0], {}],
    ['1 2 # first\n2\t3', [3, 2, 0, 0], {}],
    ['source,target\na,b\nsource,target\nb,c', [3, 2, 0, 0], { 'repeated-header': [3] }],
    ['% sym unweighted\n% 2 3 3\n1 2 1\n2 3 1', [3, 2, 0, 0], { comment: [1, 2] }],
  ])('%j', async (text, [vertices, edges, selfLoops, merged], findings) => {
    const graph = await load(text);
    expect(graph.record.summary).toEqual({ vertices, edges, selfLoops, merged });
    expect(graph.findings).toEqual(findings);
  });

  it('mends a line of spaces deep in a file of tabs', async () => {
    const { record, findings } = await load(`${'1\t2\n'.repeat(5000)}832 3387\n`);
    expect(record.summary.edges).toBe(2);
    expect(findings['spaces-for-tabs']).toEqual([5001]);
  });

  it('reads weights, also when some lack one and when NetworkX wrote them', async () => {
    expect((await load('1 2\n2 3 0.5\n3 4', { kind: 'graph' })).rows.map((row) => row[2])).toEqual([
      1, 0.5, 1,
    ]);
    expect(
      (await load("1 2 {'weight': 2.5, 'k': 1}\n2 3 {'weight': 3, 'k': 2}")).rows.map((row) => row[2]),
    ).toEqual([2.5, 3]);
    expect(ends(await load('1 2 {}\n2 3 {}'))).toBe('1>2 2>3');
  });

  it('asks about a first line that counts the edges', async () => {
    const path = Array.from({ length: 12 }, (_, at) => `${at} ${at + 1}\n`).join('');
    expect((await refusal(`13 12\n${path}`)).question).toMatchObject({
      option: 'skipLines',
      choices: [{ value: 1 }, { value: 0 }],
    });
    expect((await load(`13 12\n${path}`, { skipLines: 0 })).record.rows).toBe(13);
    expect((await load(`13 12\n${path}`, { skipLines: 1 })).record).toMatchObject({
      rows: 12,
      report: { warnings: [] },
    });
  });

  it('asks whether words that occur once are a header', async () => {
    const names = ['Ann', 'Bob', 'Cy', 'Di', 'Ed'];
    const text = `Mentor,Pupil\n${names.flatMap((a) => names.map((b) => `${a},${b}\n`)).join('')}`;
    expect((await refusal(text)).question.option).toBe('header');
    expect((await load(text, { header: true })).ids.vertices).toEqual(names);
  });

  it("takes the direction from Gephi's Type column", async () => {
    const read = async (second, options?) =>
      (await load(`Source,Target,Type\n1,2,Undirected\n2,3,${second}`, options)).record;
    expect((await read('Undirected')).directed).toBe(false);
    expect((await read('Undirected', { directed: true })).directed).toBe(true);
    expect(await read('Directed')).toMatchObject({
      directed: true,
      report: { warnings: [expect.stringMatching(/all are read as arcs/)] },
    });
  });

  it('joins a node table, lone vertices included', async () => {
    const nodes = { file: write('Id,Label,Class,Age\n1,Ann,x,30\n2,Bob,x,\n3,Cy,y,41', 'nodes.csv') };
    const { record, attributes, findings } = await load('Source,Target,Type\n1,2,knows\n2,9,owes', { nodes });
    expect(record).toMatchObject({
      summary: { vertices: 4 },
      nameAttributes: { vertices: 'Label' },
      labelAttribute: 'Class',
    });
    expect(attributes).toEqual({
      'vertices.Label': ['Ann', 'Bob', 'Cy', undefined],
      'vertices.Class': ['x', 'x', 'y', undefined],
      'vertices.Age': [30, NaN, 41, NaN],
      'rows.Type': ['knows', 'owes'],
    });
    expect(findings).toEqual({ 'unlisted-vertex': [3] });
  });

  it('warns when no endpoint matches a node id', async () => {
    const { record } = await load('Ann,Bob', { nodes: { file: write('1,Ann\n2,Bob', 'nodes.csv') } });
    expect(record.report.warnings).toEqual([expect.stringMatching(/no endpoint matches a node id/)]);
  });
});

describe('graph formats', () => {
  const savings = {
    plain: (text) => text,
    'a byte-order mark and CRLF': (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
    'bare CR': (text) => text.replaceAll('\n', '\r'),
  };
  for (const [format, text] of Object.entries(graphSamples)) {
    it.each(Object.entries(savings))(`${format}, %s`, async (_, save) => {
      const { record, rows, ids, attributes, findings } = await load(save(text));
      expect(record.origin.format).toBe(format);
      expect(ids.vertices).toEqual(['1', '2', '3', '4']);
      expect(rows).toEqual([
        ['1', '2', 2.5],
        ['2', '3', 1],
        ['3', '3', 1],
      ]);
      expect(findings['self-loop']).toEqual([text.split('\n').findIndex((line) => /3\D+3/.test(line)) + 1]);
      if (format.startsWith('Labelled'))
        expect(attributes[`vertices.${record.labelAttribute}`]).toEqual(['0', '0', '7', '7']);
      else expect(record.directed).toBe(false);
      if (record.nameAttributes)
        expect(attributes[`vertices.${record.nameAttributes.vertices}`].slice(0, 2)).toEqual([
          'Zoë & co',
          'Bob',
        ]);
      expect(!!record.nameAttributes).toBe(!/Labelled|Matrix/.test(format));
    });
  }

  it.each(['GraphML', 'GEXF', 'GML', 'Matrix Market'])('refuses %s that is cut short', async (format) => {
    const text = graphSamples[format];
    expect((await refusal(text.slice(0, text.lastIndexOf('\n')))).message).toMatch(/cut short/);
  });

  it('reads whole third fields of t/v/e as edge labels, and asks which of several graphs', async () => {
    const text = 't # 0\nv 0 C\nv 1 O\ne 0 1 2\nt # 1\nv 0 N\nv 1 N\ne 1 0 3\nt # -1';
    expect((await refusal(text)).question.option).toBe('graph');
    expect((await load(text, { graph: '2' })).attributes).toEqual({
      'vertices.label': ['N', 'N'],
      'rows.label': ['3'],
    });
    expect(ends(await load(text, { graph: 'all' }))).toBe('1/0>1/1 2/1>2/0');
    expect((await refusal(text, { graph: '3' })).message).toMatch(/holds 2 graphs/);
  });

  it('stores the undirected edges of a mixed graph as both arcs', async () => {
    const graph = await load('*Vertices 3\n*Arcs\n1 2\n*Edges\n2 3\n*Arcslist\n3 1 4');
    expect(ends(graph)).toBe('1>2 2>3 3>2 3>1');
    expect(graph.record.directed).toBe(true);
    expect(graph.findings['out-of-range']).toEqual([7]);
  });

  it("reads Pajek's matrices, and passes over its partitions", async () => {
    expect(
      ends(
        await load(
          '*Network n\n*Vertices 3\n*Matrix\n0 1 0\n0 0 2\n1 0 0\n*Partition p\n*Vertices 3\n1\n1\n2',
        ),
      ),
    ).toBe('1>2 2>3 3>1');
    expect(ends(await load('*Vertices 3 1\n*Matrix\n0 1'))).toBe('1>3');
  });

  it('reads a rectangular or dense Matrix Market file', async () => {
    const ratings = await load('%%MatrixMarket matrix coordinate integer general\n2 3 2\n1 3 5\n2 1 0');
    expect(ratings.record.summary).toEqual({ users: 2, items: 3, ratings: 2, mean: 2.5 });
    expect(ends(await load('%%MatrixMarket matrix array real symmetric\n3 3\n0\n1\n0\n0\n2\n0'))).toBe(
      '2>1 3>2',
    );
  });

  it("applies GraphML's defaults, reads yEd's labels, and takes a late direction in GML", async () => {
    const { attributes } =
      await load(`<graphml xmlns:y="y"><key id="c" for="node" attr.name="colour" attr.type="string"><default>red</default></key>
      <graph edgedefault="directed"><edge source="a" target="b"/><node id="b"><data key="c">007</data></node>
      <node id="a"><data key="g"><y:ShapeNode><y:NodeLabel>Ann</y:NodeLabel></y:ShapeNode></data></node></graph></graphml>`);
    expect(attributes).toEqual({ 'vertices.colour': ['007', 'red'], 'vertices.label': [undefined, 'Ann'] });
    expect((await load('graph [ edge [ source 1 target 2 ] directed 1 ]')).record.directed).toBe(true);
  });
});
