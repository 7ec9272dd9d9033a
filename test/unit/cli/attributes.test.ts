import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { weft, weftResult } from '../../support/cli.ts';
import { useImporter } from '../../support/importing.ts';

const { folder, write } = useImporter();
const at = (name) => path.join(folder, name);
const listed = ({ attributes }) =>
  attributes.map(({ name, category, givesNames }) => [name, category, givesNames]);

describe('weft attributes', () => {
  const project = at('towns.weft');
  const towns = write('place,code,ward\nEly,a,1.5\nRye,b,2\nRye,c,2\nLooe,z,3', 'towns.csv');

  it('adds a table to a saved dataset, after which vertices go by name', async () => {
    await weftResult('pagerank', write('a b\nb c', 'edges.txt'), '--project', project);
    const saved = readFileSync(project);
    for (const [words, message] of [
      [['--side-table', towns], /--table-key 2/],
      [['--side-table', towns, '--table-key', 'ward'], /No id in towns.csv/],
      [['--side-table', towns, '--table-key', 'code', '--names-from', 'name'], /no attribute "name"/],
    ])
      expect(await weft('attributes', project, ...words)).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(message),
      });
    expect(readFileSync(project)).toEqual(saved);

    await weftResult(
      'attributes',
      project,
      '--side-table',
      towns,
      '--table-key',
      'code',
      '--names-from',
      'place',
      '--categories',
      'ward',
    );
    expect(listed(await weftResult('attributes', project))).toEqual([
      ['place', true, true],
      ['ward', true, false],
    ]);
    await weftResult('export', project, '--run', 'PageRank 1', '--out', at('scores.csv'));
    expect(readFileSync(at('scores.csv'), 'utf8')).toContain('Ely');
    expect((await weftResult('show', project)).runs[0].result.scores).toContainEqual(
      expect.objectContaining({ id: 'a', name: 'Ely' }),
    );
    expect(await weftResult('pagerank', project, '--from', 'Ely')).toEqual(
      await weftResult('pagerank', project, '--from', 'a'),
    );
    expect((await weft('pagerank', project, '--from', 'Rye')).stderr).toMatch(/Several vertices.*"b", "c"/);
  });

  it('removes an attribute with its text, and keeps the others', async () => {
    const { attributes } = await weftResult('attributes', project, '--remove', 'place');
    expect(attributes).toMatchObject([{ name: 'ward', examples: ['1.5', '2'] }]);
    expect(readFileSync(project, 'latin1')).not.toContain('attribute-0');
    await weftResult('attributes', project, '--side-table', towns, '--table-key', 'code');
    expect(
      (await weftResult('attributes', project)).attributes.map(({ name, examples }) => [name, examples[0]]),
    ).toEqual([
      ['ward', '1.5'],
      ['place', 'Ely'],
      ['ward 2', '1.5'],
    ]);
  });
});

it('GraphML keeps its integers and booleans through a project', async () => {
  const values = {
    int: ['3', '-7'],
    double: ['2', '2.5'],
    boolean: ['True', '0'],
    long: ['9007199254740993', '9007199254740995'],
    string: ['7', 'true'],
  };
  const types = Object.keys(values);
  const keys = types.map((type) => `<key id="${type}" for="node" attr.name="${type}" attr.type="${type}"/>`);
  const node = (id) =>
    `<node id="${id}">${types.map((type) => `<data key="${type}">${values[type][id]}</data>`).join('')}</node>`;
  const file = write(
    `<graphml>${keys.join('')}<graph>${node(0)}${node(1)}<edge source="0" target="1"/></graph></graphml>`,
    'typed.graphml',
  );
  await weftResult('inspect', file, '--project', at('typed.weft'));
  await weftResult('export', at('typed.weft'), '--out', at('again.graphml'));
  const text = readFileSync(at('again.graphml'), 'utf8');
  expect([...text.matchAll(/attr.type="(\w+)"/g)].map(([, type]) => type)).toEqual([
    'long',
    'double',
    'boolean',
    'long',
    'string',
  ]);
  expect([...text.matchAll(/<data[^>]*>([^<]*)/g)].map(([, value]) => value).join(' ')).toBe(
    '3 2 true 9007199254740993 7 -7 2.5 false 9007199254740995 true',
  );
});
