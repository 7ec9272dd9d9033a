import type { ImportOptions } from '../../../common/import/options.ts';
import { roleNames, type ImportPreview, type Role } from '../../../common/import/preview.ts';
import { statedDirection } from '../direction.ts';
import type { GraphFormat } from '../format.ts';
import { kindOfGraphFile } from '../registry.ts';
import { excerpt } from '../report-builder.ts';
import type { Source } from '../source/source.ts';
import type { Edge, GraphSink } from './graph-sink.ts';

/** Formats list their vertices first, and a preview does not wait for more than these. */
const PREVIEW_VERTICES = 200_000;

class Enough extends Error {}

/** The first edges, with the ids that their ends would have. */
async function firstEdges(
  read: (sink: Omit<GraphSink, 'kind'>) => Promise<void>,
  count: number,
): Promise<Edge[]> {
  const edges: Edge[] = [];
  const labels = new Map<string, string | undefined>();
  let labelName: string | undefined;
  let numbered = 0;
  const edge = (found: Edge): void => {
    if (edges.push(found) === count) throw new Enough();
  };
  const ignore = (): void => {};
  await read({
    edge,
    vertex({ id, attributes }) {
      labels.set(id, attributes.find(([name]) => name === labelName)?.[1]);
      if (labels.size > PREVIEW_VERTICES) throw new Enough();
    },
    entries: ({ from, to, value, firstLine }) =>
      from.forEach((_, at) =>
        edge({
          source: `${from[at]}`,
          target: `${to[at]}`,
          weight: value && `${value[at]}`,
          line: firstLine + at,
          attributes: [],
        }),
      ),
    idsFrom: (name) => void (labelName = name),
    numberedIds: (ids) => void (numbered = ids),
    textAttribute: ignore,
    labelledBy: ignore,
    timesFrom: ignore,
  }).catch((error: unknown) => (error instanceof Enough ? undefined : Promise.reject(error)));
  const areIds = new Set([...labels.values()].filter(Boolean)).size === Math.max(labels.size, numbered);
  const idOf = (end: string): string => (areIds && labels.get(end)) || end;
  return edges.map((found) => ({ ...found, source: idOf(found.source), target: idOf(found.target) }));
}

export async function previewGraph(
  source: Source,
  format: GraphFormat,
  options: ImportOptions,
  count: number,
): Promise<Pick<ImportPreview, 'kind' | 'kinds' | 'columns' | 'rows' | 'direction'>> {
  const kind = await kindOfGraphFile(source, format, options.kind);
  const edges = await firstEdges((sink) => format.read(source, { ...sink, kind }, options), count);
  const roles: Role[] = edges.some(({ weight }) => weight !== undefined)
    ? ['from', 'to', 'value']
    : ['from', 'to'];
  const names = [
    ...new Set(
      edges.flatMap(({ attributes }) => attributes.filter(([, text]) => text).map(([name]) => name)),
    ),
  ];
  return {
    kind,
    kinds: format.kindOf ? ['ratings', 'graph'] : ['graph'],
    direction: statedDirection({ declared: edges.some(({ directed }) => directed) || edges[0]?.directed }),
    columns: [
      ...roles.map((role) => ({ title: roleNames[kind][role], role })),
      ...names.map((title) => ({ title, role: 'attribute' as const })),
    ],
    rows: edges.map(({ line, source: from, target, weight = '', attributes }) => ({
      line,
      cells: [
        ...[from, target, weight].slice(0, roles.length),
        ...names.map((name) => new Map(attributes).get(name) ?? ''),
      ].map(excerpt),
    })),
  };
}
