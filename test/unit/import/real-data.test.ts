import { expect, it } from 'vitest';
import { useImporter } from '../../support/importing.ts';
import {
  dataFile,
  describeWithData,
  hasRealData,
  readGraph,
  readJson,
  readNumberedRows,
} from '../../support/real-data.ts';

const { open, record } = useImporter();
const graphs = hasRealData ? Object.entries(readJson('graphs/expected.json').graphs) : [];

describeWithData('the reference data, with no options', () => {
  it.each(graphs)('%s', async (_, { files, vertices, edges, self_loop_records, merged_records }) => {
    const { summary, report } = await record(dataFile(`graphs/${files[0]}`));
    expect(summary).toEqual({ vertices, edges, selfLoops: self_loop_records, merged: merged_records });
    expect(report.warnings).toEqual([]);
  });

  it.each([
    [
      'ml-latest-small/ratings.csv',
      'movies.csv',
      [100_836, 610, 9724],
      '11',
      'American President, The (1995)',
    ],
    ['lastfm-2k/user_artists.dat', 'artists.dat', [92_834, 1892, 17_632], '1686', '"Weird Al" Yankovic'],
    [
      'movietweetings-100k/ratings.dat',
      'movies.dat',
      [100_000, 16_554, 10_506],
      '0002844',
      "Fantômas - À l'ombre de la guillotine (1913)",
    ],
  ])('%s with %s', async (file, side, [ratings, users, items], id, name) => {
    const sideTables = [{ file: dataFile(`ratings/${file.split('/')[0]}/${side}`) }];
    const { record: read, ids, attributes } = await open(dataFile(`ratings/${file}`), { sideTables });
    expect(read.summary).toMatchObject({ ratings, users, items });
    const names = attributes[`items.${read.nameAttributes.items}`];
    expect(names[ids.items.indexOf(id)]).toBe(name);
    expect(names).not.toContain(undefined);
  });

  it('gives every row of a ratings file as it stands', async () => {
    const file = 'ratings/ml-latest-small/split/test.tsv';
    expect((await open(dataFile(file))).rows).toEqual(
      readNumberedRows(file).map(([user, item, value]) => [user, item, Number(value)]),
    );
  });

  it("gives citeseer's labels, and takes its third field for a weight", async () => {
    const { record: read, attributes } = await open(dataFile('graphs/citeseer/citeseer.lg'));
    expect(attributes).toEqual({ 'vertices.label': readGraph('graphs/citeseer/citeseer.lg')[1].labels });
    expect(read).toMatchObject({ hasValue: true, labelAttribute: 'label' });
  });

  it("names airlines' vertices by their tooltip when told to", async () => {
    const { record: read, attributes } = await open(dataFile('graphs/airlines/airlines.graphml'), {
      namesFrom: ['tooltip'],
    });
    expect(attributes[`vertices.${read.nameAttributes.vertices}`][0]).toMatch(/^LIT\(/);
  });

  it("takes lastfm's friends for a graph", async () => {
    expect((await record(dataFile('ratings/lastfm-2k/user_friends.dat'))).summary).toMatchObject({
      vertices: 1892,
      edges: 12_717,
    });
  });
});
