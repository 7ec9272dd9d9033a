import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { previewFile } from '../../../electron/engine/import/preview.ts';
import { quietMonitor, useImporter, zipOf } from '../../support/importing.ts';
import { furtherSamples, npyOf, sparseArrays } from './samples.ts';

const { load, refusal, write } = useImporter();
const ends = ({ rows }) => rows.map(([source, target]) => `${source}>${target}`).join(' ');
const formatOf = (text) =>
  load(text).then(
    ({ record }) => record.origin.format,
    () => 'none',
  );

describe.each(Object.entries(furtherSamples))('%s', (format, text) => {
  it.each(['\n', '\r\n'])('is read whole, with lines that end in %j', async (end) => {
    const { record, rows, ids } = await load(text.replaceAll('\n', end));
    expect(record).toMatchObject({ origin: { format }, directed: false, report: { warnings: [] } });
    expect(ids.vertices.toSorted()).toEqual(['1', '2', '3', '4']);
    expect(rows).toEqual([
      ['1', '2', 2.5],
      ['2', '3', 1],
    ]);
  });

  it('has a preview', async () => {
    const { preview } = await previewFile(write(text), {}, quietMonitor());
    expect(preview.rows[0].cells).toEqual(['1', '2', '2.5']);
  });
});

describe('METIS', () => {
  it('is a list of neighbours for each vertex', async () =>
    expect(ends(await load('4 6\n2 3 4\n1 3 4\n1 2 4\n1 2 3'))).toBe('1>2 1>3 1>4 2>3 2>4 3>4'));

  it('reads back any graph in any variant', () =>
    fc.assert(
      fc.asyncProperty(
        fc.uniqueArray(fc.tuple(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 5, max: 8 })), {
          minLength: 1,
          selector: String,
        }),
        fc.constantFrom('', '0', '1', '10', '11', '011', '100', '101', '110', '111', '010 2', '111 3'),
        async (edges, variant) => {
          const [fmt, ncon = 1] = variant.split(' ');
          const [sizes, weights, edgeWeights] = [...fmt.padStart(3, '0')].map(Number);
          const leading = sizes + weights * Number(ncon);
          const lines = Array.from({ length: 8 }, (_, at) =>
            [
              ...Array(leading).fill(20 + at),
              ...edges
                .filter((edge) => edge.includes(at + 1))
                .flatMap(([a, b]) => [a + b - at - 1, ...(edgeWeights ? [a * b] : [])]),
            ].join(' '),
          );
          const { rows, ids, attributes } = await load(`8 ${edges.length} ${variant}\n${lines.join('\n')}\n`);
          expect(rows.map(String).sort()).toEqual(
            edges.map(([a, b]) => String(edgeWeights ? [a, b, a * b] : [a, b])).sort(),
          );
          expect(ids.vertices).toHaveLength(8);
          expect(Object.values(attributes)).toEqual(Array(leading).fill([20, 21, 22, 23, 24, 25, 26, 27]));
        },
      ),
      { seed: 1, numRuns: 40 },
    ));

  const ring = (count) =>
    `${count} ${count}\n${Array.from({ length: count }, (_, at) => `${((at + 1) % count) + 1} ${at || count}\n`).join('')}`;

  it('is known by its start alone', async () =>
    expect((await load(ring(30_000))).record.summary).toMatchObject({ vertices: 30_000, edges: 30_000 }));

  it.each(['3 3\n1 2\n2 3\n1 3', '9 5\n1 2\n2 3\n3 4', '4 2\n2 3\n3 4', '5 1 1\n2 3 1\n4 1 1'])(
    'does not claim the table %j',
    async (text) => expect(await formatOf(text)).not.toBe('METIS'),
  );

  it('gives way to a layout that the user chooses', async () =>
    expect(
      (await load('4 6\n2 3 4\n1 3 4\n1 2 4\n1 2 3', { layout: 'lists', kind: 'graph', rowIds: true })).record
        .rows,
    ).toBe(9));

  it('refuses a file that is cut short, or lists an edge at one end only', async () => {
    expect((await refusal(ring(20).split('\n').slice(0, 12).join('\n'))).message).toMatch(/cut short/);
    expect((await refusal('4 3\n2 3 4\n3\n4\n1')).message).toMatch(/both of its ends.*format as "text"/);
  });
});

describe('DIMACS', () => {
  it('may lack its p line', async () =>
    expect(ends(await load('3\n3 3\ne 1 2\ne 2 3\ne 1 3'))).toBe('1>2 2>3 1>3'));

  it('has arcs, terminals, ids from 0 and bare pairs', async () => {
    const flow = await load('p max 3 2\nn 1 s\nn 3 t\na 1 2 5\na 2 3 4');
    expect(flow).toMatchObject({
      record: { directed: true },
      rows: [
        ['1', '2', 5],
        ['2', '3', 4],
      ],
      attributes: { 'vertices.terminal': ['s', undefined, 't'] },
    });
    expect((await load('p edge 3 1\ne 0 2')).ids.vertices).toEqual(['0', '1', '2']);
    expect(ends(await load('p tw 3 2\n1 2\n2 3'))).toBe('1>2 2>3');
  });

  it('warns of missing edges, refuses a formula, and leaves a user called e alone', async () => {
    expect((await load('p edge 3 3\ne 1 2')).record.report.warnings).toEqual([
      expect.stringMatching(/cut short/),
    ]);
    expect((await refusal('p cnf 3 1\n1 -2 0')).message).toMatch(/logical formula/);
    expect(await formatOf('e 10 4\ne 11 5\nf 10 3')).not.toBe('DIMACS');
  });
});

describe('DOT', () => {
  it.each([
    ['/* note */\ndigraph g { a -> b; b -> c; c -> a; }', 'a>b b>c c>a'],
    ['digraph{a->b->c}', 'a>b b>c'],
    ['digraph { a -> {b c} -> d }', 'a>b a>c b>d c>d'],
    ['digraph { subgraph s { a; b } -> c; d, e -> f }', 'a>c b>c d>f e>f'],
    ['# 1 "x"\nDiGraph { graph [a=1] 007 -> 7:n:sw -> -1.50 }', '007>7 7>-1.50'],
    ['graph { "a \\"b\\"" + "c" -- <<i>Zoë</i>> -- "node" }', 'a "b"c><i>Zoë</i> <i>Zoë</i>>node'],
  ])('%j', async (text, expected) => expect(ends(await load(text))).toBe(expected));

  it('applies defaults to what follows them in their subgraph', async () => {
    const { attributes, rows } = await load(
      'digraph { a; { node [k=x]; edge [weight=3]; a -> b } b -> c; c [k=y] }',
    );
    expect(attributes['vertices.k']).toEqual([undefined, 'x', 'y']);
    expect(rows.map((row) => row[2])).toEqual([3, 1]);
  });

  it('names the line of a fault, and asks which of two graphs', async () => {
    expect((await refusal('digraph {\n a -> b\n b -- c }')).message).toMatch(/line 3: DOT expects "->"/);
    expect((await refusal('digraph { a -> b;')).message).toMatch(/cut short/);
    expect((await refusal('graph { a -- b }\ngraph { c -- d }')).question.option).toBe('graph');
  });
});

it('XGMML keeps attributes and lists, and the direction that Cytoscape gives an edge', async () => {
  expect((await load(furtherSamples.XGMML)).attributes).toMatchObject({
    'vertices.age': [30, NaN, NaN, NaN],
    'vertices.tags': [undefined, 'a|b', undefined, undefined],
  });
  expect(
    (await load('<graph><node id="1"/><node id="2"/><edge source="1" target="2" cy:directed="1"/></graph>'))
      .record.directed,
  ).toBe(true);
});

describe('JSON graphs', () => {
  const data = (...all) => all.map((fields) => ({ data: fields }));
  const nodes = [
    { id: 'a', name: 'Ann' },
    { id: 'b', name: 'Bob' },
    { id: 'c', name: 'Cy' },
  ];
  const link = { source: 'a', target: 'b', weight: 2 };
  it.each(
    Object.entries({
      'node-link': { nodes, links: [link] },
      'links first': { edges: [link], nodes },
      adjacency: {
        directed: false,
        nodes,
        adjacency: [[{ id: 'b', weight: 2 }], [{ id: 'a', weight: 2 }], []],
      },
      Cytoscape: { data: [], elements: { nodes: data(...nodes), edges: data(link) } },
      "Cytoscape's flat list": data(link, ...nodes),
      Graphology: {
        nodes: nodes.map(({ id, name }) => ({ key: id, attributes: { name } })),
        edges: [{ source: 'a', target: 'b', attributes: { weight: 2 } }],
      },
      'JSON Graph Format': {
        graph: {
          nodes: Object.fromEntries(nodes.map(({ id, name }) => [id, { metadata: { name } }])),
          edges: [link],
        },
      },
    }),
  )('%s', async (_, document) => {
    for (const indent of [undefined, 0, 2])
      expect(await load(JSON.stringify(document, null, indent))).toMatchObject({
        record: { nameAttributes: { vertices: 'name' } },
        ids: { vertices: ['a', 'b', 'c'] },
        rows: [['a', 'b', 2]],
        attributes: { 'vertices.name': ['Ann', 'Bob', 'Cy'] },
      });
  });

  it("follows D3's links by place or by name", async () => {
    const nodes = [{ name: 'Ann' }, { name: 'Bob' }];
    expect((await load(JSON.stringify({ nodes, links: [{ source: 1, target: 0, value: 3 }] }))).rows).toEqual(
      [['1', '0', 3]],
    );
    expect(ends(await load(JSON.stringify({ nodes, links: [{ source: 'Bob', target: 'Ann' }] })))).toBe(
      'Bob>Ann',
    );
  });

  it('takes times and a chosen weight from the links, or reads them as ratings', async () => {
    const text = JSON.stringify({ nodes, links: [{ ...link, paid: 9.5, timestamp: '2024-01-31' }] });
    expect(await load(text, { value: 'paid' })).toMatchObject({
      rows: [['a', 'b', 9.5, Date.UTC(2024, 0, 31) / 1000]],
      attributes: { 'rows.weight': [2] },
    });
    expect((await refusal(text, { value: 'sum' })).message).toMatch(/no attribute "sum".*paid/);
    expect(
      (await load(text, { kind: 'ratings', user: 'source', item: 'target', value: 'weight' })).ids.items,
    ).toEqual(['b']);
  });

  it('leaves a table under "nodes" a table', async () =>
    expect((await load('{"nodes": [{"user": "a", "item": "x", "rating": 4}]}')).rows).toEqual([
      ['a', 'x', 4],
    ]));
});

describe('sparse matrices', () => {
  it.each(['csr', 'csc', 'coo'])("SciPy's %s", async (layout) => {
    const { rows, ids } = await load(await zipOf(sparseArrays(layout)));
    expect(rows.toSorted()).toEqual([
      ['0', '1', 5],
      ['1', '0', 4],
      ['1', '2', 2],
    ]);
    expect(ids).toEqual({ users: ['0', '1'], items: ['0', '1', '2'] });
  });

  it.each([
    ['another layout', { 'format.npy': npyOf('dia') }, /\.tocsr\(\)/],
    [
      'an index outside the shape',
      { 'indices.npy': npyOf(Int32Array.of(1, 0, 3), '<i4') },
      /outside its shape/,
    ],
    ['falling offsets', { 'indptr.npy': npyOf(Int32Array.of(0, 4, 3), '<i4') }, /offsets do not fit/],
    ['complex numbers', { 'data.npy': npyOf(new Float64Array(3), '<c8') }, /astype\(float\)/],
    ['a huge shape', { 'shape.npy': npyOf(Int32Array.of(2e9, 3), '<i4') }, /declares "2000000000" ids/],
  ])('refuses %s', async (_, change, message) =>
    expect((await refusal(await zipOf({ ...sparseArrays('csr'), ...change }))).message).toMatch(message),
  );

  it('refuses other arrays by name', async () =>
    expect((await refusal(await zipOf({ 'x.npy': npyOf('abc') }))).message).toMatch(/not one sparse matrix/));

  it("Matrix Market's unsigned integers", async () =>
    expect(
      (await load('%%MatrixMarket matrix coordinate unsigned-integer general\n2 3 1\n1 3 5')).rows,
    ).toEqual([['1', '3', 5]]));
});

describe('labels that tell the vertices apart', () => {
  const gml = (...labels) =>
    `graph [ ${labels.map((label, id) => `node [ id ${id} label "${label}" ]`).join(' ')} edge [ source 0 target 1 ] ]`;
  const pajek =
    '*vertices 3\n1 3 0.0 0.0 ellipse club "Mr. Hi"\n2 1 0.0 0.0 ellipse\n3 2 0.0 0.0 ellipse\n*edges\n1 2 1.0 kind old';

  it('are the ids, also in the preview', async () => {
    expect(ends(await load(gml(1, 2, 3)))).toBe('1>2');
    expect(await load(pajek)).toMatchObject({
      rows: [['3', '1', 1]],
      attributes: { 'vertices.club': ['Mr. Hi', undefined, undefined], 'rows.kind': ['old'] },
    });
    expect((await previewFile(write(pajek), {}, quietMonitor())).preview.rows[0].cells.slice(0, 2)).toEqual([
      '3',
      '1',
    ]);
  });

  it('are not, when one repeats or is missing', async () => {
    expect(ends(await load(gml('a', 'b', 'a')))).toBe('0>1');
    expect(ends(await load(gml('a', 'b', '')))).toBe('0>1');
  });

  it("leave a GML file's own ids alone, unless they are numerals too", async () => {
    const fromOne = (a, b) =>
      `graph [ node [ id 1 label "${a}" ] node [ id 2 label "${b}" ] edge [ source 1 target 2 ] ]`;
    expect(await load(fromOne('a', 'b'))).toMatchObject({
      rows: [['1', '2']],
      record: { nameAttributes: { vertices: 'label' } },
    });
    expect((await previewFile(write(fromOne('a', 'b')), {}, quietMonitor())).preview.rows[0].cells).toEqual([
      '1',
      '2',
    ]);
    expect(ends(await load(fromOne(2, 1)))).toBe('2>1');
    expect(ends(await load(gml('a', 'b')))).toBe('a>b');
  });

  it('are what a node table goes by', async () => {
    const nodes = { file: write('id,age\n1,10\n3,30\n4,40', 'nodes.csv') };
    expect(await load(gml(1, 2, 3), { nodes })).toMatchObject({
      ids: { vertices: ['1', '2', '3', '4'] },
      attributes: { 'vertices.age': [10, NaN, 30, 40] },
    });
    expect((await refusal(gml('a', 'b'), { nodes })).message).toMatch(/neither the ids nor the names/);
  });
});
