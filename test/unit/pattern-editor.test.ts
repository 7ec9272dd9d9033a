import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { distance } from '../../electron/common/charts/graph-layout.ts';
import { parseDraft, parsePattern } from '../../electron/analyses/mining/pattern/parse.ts';
import { Editor } from '../../renderer/features/patterns/editor.ts';
import { cautionsFor, explainCount } from '../../renderer/features/patterns/explain.ts';
import { afterDeletion } from '../../renderer/features/patterns/follow-conditions.ts';
import {
  CANVAS,
  changeEdge,
  labelVertex,
  moveVertex,
  tidy,
  turnEdge,
} from '../../renderer/features/patterns/sketch.ts';

const spelt = ({ vertices, edges }) => [
  vertices.map(({ name, label }) => [name, label]),
  edges.map(({ from, to, directed, absent, label }) => [from, to, !!directed, !!absent, label]),
];

const label = fc.option(
  fc.oneof(fc.string(), fc.constantFrom('a-b', '"', '\\', '*', ' x ', '名', 'a,\nb', ']')),
  { nil: undefined },
);
const point = fc.record({ x: fc.integer({ min: -100, max: 900 }), y: fc.integer({ min: -100, max: 900 }) });
const step = fc.record({ action: fc.nat(11), one: fc.nat(), other: fc.nat(), label, point });

function perform(editor, { action, one, other, label, point }) {
  const { sketch } = editor;
  const { vertices, edges } = sketch.pattern;
  const [vertex, second, edge] = [one % vertices.length, other % vertices.length, one % edges.length];
  const removing = (kind, at) => () => (editor.select({ kind, at }), editor.removeSelected());
  const onVertex = [
    () => editor.addVertex(undefined, vertex),
    () => vertex !== second && editor.connect(vertex, second),
    () => editor.apply(labelVertex(sketch, vertex, label)),
    () => editor.apply(moveVertex(sketch, vertex, point)),
    () => editor.apply(tidy(sketch)),
    removing('vertex', vertex),
  ];
  const onEdge = [
    () => editor.apply(turnEdge(sketch, edge, ['either', 'forward', 'backward'][other % 3])),
    () => editor.apply(changeEdge(sketch, edge, { absent: other % 2 === 0 })),
    () => editor.apply(changeEdge(sketch, edge, { label })),
    removing('edge', edge),
  ];
  const offered = [...(vertices.length > 0 ? onVertex : []), ...(edges.length > 0 ? onEdge : [])];
  (offered[action] ?? (() => editor.addVertex(point)))();
}

describe('the pattern editor', () => {
  it('keeps text and drawing in step through any edits, and undoes and redoes them all', () => {
    const start = fc.constantFrom('', 'house', 'a->b, b->a, b-[x]-c:Y', 'user-item');
    const property = fc.property(start, fc.array(step, { maxLength: 25, size: 'max' }), (text, steps) => {
      const editor = new Editor(text);
      const first = editor.sketch;
      for (const next of steps) {
        perform(editor, next);
        const { text: now, pattern, points } = editor.sketch;
        expect(spelt(parseDraft(now))).toEqual(spelt(pattern));
        expect(points).toHaveLength(pattern.vertices.length);
        for (const { x, y } of points)
          expect(x > 0 && x < CANVAS.width && y > 0 && y < CANVAS.height).toBe(true);
        const { kind, at } = editor.selected ?? {};
        if (kind) expect(at).toBeLessThan(pattern[kind === 'edge' ? 'edges' : 'vertices'].length);
      }
      const last = editor.sketch;
      while (editor.canGo('past')) editor.go('past');
      expect(editor.sketch).toBe(first);
      while (editor.canGo('future')) editor.go('future');
      expect(editor.sketch).toBe(last);
    });
    fc.assert(property, { seed: 1, numRuns: 80 });
  });

  it('removes a vertex with its edges, and gives its name to the next', () => {
    const editor = new Editor('a-b, b-c:X, c-d, d->a');
    editor.select({ kind: 'vertex', at: 1 });
    editor.removeSelected();
    editor.addVertex(undefined, 0);
    const { vertices, edges } = editor.sketch.pattern;
    expect(vertices).toEqual([{ name: 'a' }, { name: 'c', label: 'X' }, { name: 'd' }, { name: 'b' }]);
    expect(edges).toEqual([
      { from: 1, to: 2 },
      { from: 2, to: 0, directed: true },
      { from: 0, to: 3 },
    ]);
  });

  it('adds the reverse of an arc, and never an edge that is already there', () => {
    const editor = new Editor('a->b, b-c');
    for (const [from, to] of [
      [0, 1],
      [2, 1],
      [1, 0],
      [1, 0],
    ])
      editor.connect(from, to);
    expect(editor.sketch.text).toBe('a->b, b-c, b->a');
    expect(editor.selected).toEqual({ kind: 'edge', at: 2 });
  });

  it('leaves placed vertices alone while the user types, and undoes the typing at once', () => {
    const editor = new Editor('a-b');
    editor.apply(moveVertex(editor.sketch, 0, { x: 50, y: 50 }));
    const { points } = editor.sketch;
    editor.type('b-a, b-');
    expect(editor.sketch).toMatchObject({ behind: true, points });
    editor.type('b-a, b-c');
    expect(editor.sketch).toMatchObject({ behind: false, points: [points[1], points[0], expect.anything()] });
    for (const other of points) expect(distance(other, editor.sketch.points[2])).toBeGreaterThan(60);
    editor.go('past');
    expect(editor.sketch).toMatchObject({ text: 'a-b', points });
  });

  it('stops at the most vertices that can be matched, and does not draw a huge text', () => {
    const editor = new Editor('');
    for (let added = 0; added < 40; added++) editor.addVertex();
    const { points } = editor.sketch;
    expect(points).toHaveLength(32);
    for (const [at, one] of points.entries())
      for (const other of points.slice(0, at)) expect(distance(one, other)).toBeGreaterThan(20);
    editor.type(Array.from({ length: 5000 }, (_, at) => `v${at}`).join('-'));
    expect(editor.sketch).toMatchObject({ behind: true, points });
  });
});

it('keeps each condition with its edge when another is deleted', () => {
  const where = [
    'e1.value > 1',
    'e3.value >= 0.9 * e2.value',
    'e3.note = "e1.x"',
    'a.age < b.age',
    'e.value > 0',
  ];
  expect(afterDeletion(where, parsePattern('a->b->c->d'), parsePattern('b->c->d'))).toEqual([
    'e2.value >= 0.9 * e1.value',
    'e2.note = "e1.x"',
    'e.value > 0',
  ]);
});

describe('what is counted', () => {
  const explain = (text, induced = false, anchor) =>
    explainCount(parsePattern(text), induced, anchor).join(' ');

  it('names the symmetries that keep every constraint', () => {
    expect(explain('house')).toContain('2 symmetries (a and b are alike; so are c and d)');
    expect(explain('clique-8')).toContain('each subgraph is 40,320 embeddings');
    expect(explain('a:X-b, b-c')).toContain('no symmetry');
    expect(explain('a->b, b->c, c->a')).toContain('3 symmetries');
    // Once induced, the other diagonal is absent too, and the square may turn.
    expect(explain('a-b-c-d-a, a!-c')).toContain('4 symmetries');
    expect(explain('a-b-c-d-a, a!-c', true)).toContain('8 symmetries');
  });

  it('says what induced means for this pattern', () => {
    expect(explain('path-3')).toContain('Not induced');
    expect(explain('path-3', true)).toMatch(/Induced: .* but those drawn\.$/);
    expect(explain('a->b', true)).toContain('no arc against an arrow');
    for (const text of ['triangle', 'a-b, b-c, a!-c']) expect(explain(text)).toContain('Induced or not');
    expect(explain('a-b, b-c, a!-c', false, 'x')).toContain(
      '3 vertices and 2 edges that contains the vertex x',
    );
  });

  it('warns of what the graph cannot give', () => {
    const dataset = { directed: false, attributes: [{ owner: 'vertices', name: 'age' }] };
    const pattern = parsePattern('a:X-[y]->b');
    expect(cautionsFor(pattern, dataset, {})).toEqual([
      'Choose the attribute that holds the vertex labels.',
      'This graph has no edge labels.',
      expect.stringContaining('undirected'),
    ]);
    expect(cautionsFor(pattern, { ...dataset, directed: true }, { vertices: 'age', rows: 'kind' })).toEqual(
      [],
    );
  });
});
