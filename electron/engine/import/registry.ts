import type { DatasetKind } from '../../common/dataset.ts';
import { InputError } from '../../common/errors.ts';
import type { ImportOptions } from '../../common/import/options.ts';
import type { Format, GraphFormat } from './format.ts';
import { dimacs } from './graphs/dimacs.ts';
import { dot } from './graphs/dot.ts';
import { gexf } from './graphs/gexf.ts';
import { gml } from './graphs/gml.ts';
import { graphml } from './graphs/graphml.ts';
import { jsonGraph } from './graphs/json-graph.ts';
import { labelledLines } from './graphs/labelled-lines.ts';
import { leda } from './graphs/leda.ts';
import { lgl } from './graphs/lgl.ts';
import { matrixMarket } from './graphs/matrix-market.ts';
import { metis } from './graphs/metis.ts';
import { npz } from './graphs/npz.ts';
import { pajek } from './graphs/pajek.ts';
import { xgmml } from './graphs/xgmml.ts';
import { quoted } from './report-builder.ts';
import type { Source } from './source/source.ts';
import { delimited } from './tables/formats/delimited.ts';
import { jsonArray, jsonLines } from './tables/formats/json.ts';
import { parquet } from './tables/formats/parquet.ts';
import { xlsx } from './tables/formats/xlsx.ts';

/** The first to recognise a file reads it. A file's name plays no part. */
const formats: Format[] = [
  parquet,
  xlsx,
  npz,
  graphml,
  gexf,
  xgmml,
  jsonGraph,
  matrixMarket,
  pajek,
  leda,
  dot,
  gml,
  labelledLines,
  jsonLines,
  jsonArray,
  dimacs,
  metis,
  lgl,
  delimited,
];

export async function formatOf(source: Source, options: ImportOptions): Promise<Format> {
  const wanted = options.format;
  if (wanted !== undefined) {
    const format = formats.find(({ name }) => name === wanted.toLowerCase());
    if (format) return format;
    throw new InputError(
      `There is no format ${quoted(wanted)}. Weft reads ${formats.map(({ name }) => name).join(', ')}.`,
    );
  }
  const start = source.head
    .toString('utf8', 0, 1 << 18)
    .trimStart()
    .replace(/^```.*\s*/, '');
  for (const format of formats) if (await format.recognises(start, source, options)) return format;
  const what = start.startsWith('<')
    ? 'XML, but not GraphML, GEXF or XGMML'
    : 'a binary file in no format that Weft reads';
  throw new InputError(`${source.name} is ${what}.`);
}

export async function kindOfGraphFile(
  source: Source,
  format: GraphFormat,
  wanted: DatasetKind | undefined,
): Promise<DatasetKind> {
  if (format.kindOf) return format.kindOf(source, wanted);
  if (wanted === 'ratings')
    throw new InputError(`${source.name} is a graph (${format.title}), not a table of ratings.`);
  return 'graph';
}
