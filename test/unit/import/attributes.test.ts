import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { filterDataset } from '../../../electron/engine/datasets/filter-dataset.ts';
import { withDataset } from '../../../electron/engine/datasets/with-dataset.ts';
import { MappedArray } from '../../../electron/engine/devices/native/mapped-array.ts';
import { contentsOf, quietMonitor, useImporter } from '../../support/importing.ts';

const { folder, load, refusal, write } = useImporter();
const side = (text, more = {}) => ({ file: write(text, 'side.txt'), ...more });
const namesOf = ({ record, attributes }, domain) => attributes[`${domain}.${record.nameAttributes[domain]}`];

describe('a node table with one label on each line', () => {
  it('labels the vertices from 1, or from 0 if there is a vertex 0', async () => {
    const fromOne = await load('3, 2\n2, 1', { nodes: side('0\n0\n1\n') });
    expect(fromOne).toMatchObject({
      record: { labelAttribute: 'label' },
      ids: { vertices: ['3', '2', '1'] },
      attributes: { 'vertices.label': ['1', '0', '0'] },
    });
    expect(
      (await load('0 1\n1 2', { nodes: side('label\nC\nO\nN\nO') })).attributes['vertices.label'],
    ).toEqual(['C', 'O', 'N', 'O']);
  });

  it('is refused where the vertices are not numbered so', async () => {
    for (const edges of ['a b\nb c', '1 2\n2 9'])
      expect((await refusal(edges, { nodes: side('0\n0\n1') })).message).toMatch(
        /3 labels.*Add a column of ids/,
      );
  });

  it('is a list of ids when none recurs', async () =>
    expect((await load('1 2\n2 3', { nodes: side('3\n2\n1\n7') })).ids.vertices).toEqual([
      '3',
      '2',
      '1',
      '7',
    ]));
});

describe('a side table', () => {
  const named = `<graphml><key id="n" for="node" attr.name="name"/><graph><node id="n0"><data key="n">Ann</data></node>
    <node id="n1"><data key="n">Bob</data></node><edge source="n0" target="n1"/></graph></graphml>`;

  it('may go by the names of the vertices', async () => {
    const { ids, attributes } = await load(named, { nodes: side('id,age\nBob,41\nCy,9') });
    expect([ids.vertices, attributes['vertices.age']]).toEqual([
      ['n0', 'n1', 'Cy'],
      [NaN, 41, 9],
    ]);
  });

  it.each([{ key: 'code' }, { key: 2, name: 'town' }])(
    'has a header if it is read with %o',
    async (given) => {
      const { ids, attributes } = await load('a b\nb c', { nodes: side('town,code\nEly,a\nRye,b', given) });
      expect([ids.vertices, attributes['vertices.town']]).toEqual([
        ['a', 'b', 'c'],
        ['Ely', 'Rye', undefined],
      ]);
    },
  );

  it('is asked about when its ids are not in the guessed column', async () => {
    const table = 'town,code\nEly,a\nRye,b';
    const { question } = await refusal('a b\nb c', { sideTables: [side(table, { header: true })] });
    expect(question).toMatchObject({ option: 'key', table: 0, choices: [{ value: 2 }, { value: 1 }] });
    expect(
      (await load('a b\nb c', { sideTables: [side(table, { header: true, key: 2 })] })).attributes,
    ).toEqual({
      'vertices.town': ['Ely', 'Rye', undefined],
    });
  });
});

describe('names', () => {
  const ratings =
    'user,item,rating,title,nick,mood\n1,10,4,Up,ann,a\n1,20,3,Heat,ann,b\n2,10,5,Up,bob,c\n2,20,5,,bob,d\n3,20,1,Heat,cy,e';

  it('come from any attribute, also one of numbers', async () => {
    const nodes = side('id,tooltip,zip\na,Ely,7\nb,Rye,');
    expect(namesOf(await load('a b', { nodes, namesFrom: ['tooltip'] }), 'vertices')).toEqual(['Ely', 'Rye']);
    expect(namesOf(await load('a b', { nodes, namesFrom: ['zip'] }), 'vertices')).toEqual(['7', undefined]);
  });

  it('come from a column of the rows, for the end that it goes with', async () => {
    const dataset = await load(ratings, { namesFrom: ['title', 'nick'] });
    expect([namesOf(dataset, 'items'), namesOf(dataset, 'users')]).toEqual([
      ['Up', 'Heat'],
      ['ann', 'bob', 'cy'],
    ]);
    const edges = 'source,target,payer,payee\n1,2,Ann,Bob\n1,3,Ann,Cy\n2,3,Bob,Cy';
    expect(namesOf(await load(edges, { namesFrom: ['payer', 'payee'] }), 'vertices')).toEqual([
      'Ann',
      'Bob',
      'Cy',
    ]);
  });

  it('do not come from a column that varies for one id, or that is not there', async () => {
    expect((await refusal(ratings, { namesFrom: ['mood'] })).message).toMatch(/one value for each id/);
    expect((await refusal(ratings, { namesFrom: ['tilte'] })).message).toMatch(
      /no attribute "tilte". It has: title/,
    );
  });
});

it('an attribute can be marked a category', async () => {
  const { record } = await load('a b', {
    nodes: side('id,age,ward\na,30,1.5\nb,41,2'),
    categories: ['ward'],
  });
  expect(record.attributes.map(({ category }) => category)).toEqual([undefined, true]);
});

it('sparse attributes cost what they hold, also after a filter', async () => {
  const [count, keys] = [20_000, 100];
  const valueOf = (at) => (at % 2 ? `t${at}` : at);
  const nodes = Array.from(
    { length: count },
    (_, at) => `<node id="${at}"><data key="k${at % keys}">${valueOf(at)}</data></node>`,
  );
  const edges = Array.from({ length: count - 1 }, (_, at) => `<edge source="${at}" target="${at + 1}"/>`);
  const text = `<graphml><graph>${nodes.join('')}${edges.join('')}</graph></graphml>`;
  const bytesOf = ({ id }) => {
    const files = path.join(folder, 'datasets', id);
    return readdirSync(files).reduce((sum, name) => sum + statSync(path.join(files, name)).size, 0);
  };
  const expectValues = ({ ids, attributes }) => {
    expect(attributes['vertices.k7']).toEqual(
      ids.vertices.map((id) => (id % keys === 7 ? `t${id}` : undefined)),
    );
    expect(attributes['vertices.k0']).toEqual(ids.vertices.map((id) => (id % keys === 0 ? Number(id) : NaN)));
  };

  const whole = await load(text);
  expectValues(whole);
  const request = { project: { folder, datasets: [whole.record], runs: [] }, datasetId: whole.record.id };
  const filtered = await filterDataset({ ...request, filter: { minDegree: 1 } }, quietMonitor());
  expectValues(contentsOf(folder, filtered));
  for (const record of [whole.record, filtered]) expect(bytesOf(record)).toBeLessThan(text.length);

  withDataset(request, (dataset) => {
    const { values } = dataset.attribute('vertices', 'k0');
    expect([...values.read(99, 3)]).toEqual([NaN, 100, NaN]);
    expect(new MappedArray(values).read()).toEqual(values.read());
  });
});

describe('an unknown word at the top of a node table', () => {
  const names = Array.from({ length: 26 }, (_, at) => `${String.fromCharCode(97 + at)}nn`);
  const ring = (ids) => ids.map((id, at) => `${id},${ids.at(at - 1)}`).join('\n');

  it('is its header when it alone, among many, has no edge', async () => {
    const nodes = side(`airport,town\n${names.map((id) => `${id},${id}ton`).join('\n')}`);
    const { ids, attributes } = await load(ring(names), { nodes });
    expect([ids.vertices, Object.keys(attributes)]).toEqual([names, ['vertices.town']]);
    expect((await load(ring(names), { nodes: side(names.join('\n')) })).ids.vertices).toEqual(names);
  });

  it.each([
    ['ann,bob\nbob,cy', 'pupil\nann\nbob\ncy', 3],
    [ring(names), `pupil\n${names.join('\n')}\nloner`, 27],
    ['graph { ann -- bob }', 'pupil\nann\nbob', 2],
    ['1 2\n2 3\n3 4\n4 5\n5 6', 'atom\niron\niron\nzinc\niron\nzinc\niron', 6],
  ])('is otherwise asked about (%#)', async (edges, text, vertices) => {
    expect((await refusal(edges, { nodes: side(text) })).question).toMatchObject({
      option: 'header',
      table: 'nodes',
    });
    for (const header of [true, false]) {
      const { ids } = await load(edges, { nodes: side(text, { header }) });
      expect(ids.vertices).toHaveLength(vertices + Number(!header));
    }
  });
});

describe('JSON fields that first appear late', () => {
  const records = (count, more) =>
    Array.from({ length: count }, (_, at) =>
      JSON.stringify({
        user: `u${at % 90}`,
        item: `i${at}`,
        shop: { town: 'Ely' },
        ...(at >= 1000 && more(at)),
      }),
    ).join('\n');

  it('are all kept', async () => {
    const { attributes, record } = await load(
      records(1300, (at) => (at < 1299 ? { [`tag${at}`]: at } : { town: 'Rye' })),
      { value: null },
    );
    expect([record.attributes.length, record.report.warnings]).toEqual([301, []]);
    expect([attributes['rows.tag1298'][1298], attributes['rows.town'][1299]]).toEqual([1298, 'Rye']);
  });

  it('stop the import at the limit on columns', async () =>
    expect((await refusal(records(5200, (at) => ({ [`tag${at}`]: 1 })))).message).toMatch(
      /more than 4096 different fields by record 5094/,
    ));
});
