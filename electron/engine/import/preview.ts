import type { DatasetKind } from '../../common/dataset.ts';
import { InputError } from '../../common/errors.ts';
import type { ImportOptions, SideTable } from '../../common/import/options.ts';
import {
  roleNames,
  type ImportPreview,
  type PreviewOutcome,
  type Role,
  type SidePreview,
} from '../../common/import/preview.ts';
import type { Monitor } from '../../common/progress.ts';
import type { GraphFormat, TableFormat } from './format.ts';
import type { Edge } from './graphs/graph-sink.ts';
import { checkedOptions, defaultName } from './import-file.ts';
import { openSideTable, planTable } from './open-table.ts';
import { formatOf, kindOfGraphFile } from './registry.ts';
import { excerpt } from './report-builder.ts';
import { openSource, type Source } from './source/source.ts';
import { Columns } from './tables/columns.ts';
import { sideTableLayout, sideTableRoles } from './tables/side-table.ts';

const PREVIEW_ROWS = 8;
/** Formats list their vertices first, and a preview does not wait for more than these. */
const PREVIEW_VERTICES = 200_000;

type Contents = Pick<ImportPreview, 'kind' | 'kinds' | 'columns' | 'rows' | 'table'> &
  Pick<PreviewOutcome, 'question'>;

class Enough extends Error {}

function titlesOf(names: string[]): string[] {
  return names.map((name, column) => excerpt(name) || `Column ${column + 1}`);
}

async function previewTable(source: Source, format: TableFormat, options: ImportOptions): Promise<Contents> {
  const { table, layout, roles } = await planTable(source, format, options);
  const roleOf = (column: number): Role =>
    (['from', 'to', 'value', 'time'] as const).find((role) => roles[role] === column) ??
    (roles.attributes.includes(column) ? 'attribute' : 'ignored');
  return {
    kind: roles.kind,
    kinds: ['ratings', 'graph'],
    columns: titlesOf(layout.names).map((title, column) => ({ title, role: roleOf(column) })),
    rows: layout.rows
      .slice(0, PREVIEW_ROWS)
      .map(({ line, cells }) => ({ line, cells: layout.names.map((_, at) => excerpt(cells[at] ?? '')) })),
    table: {
      separator: table.separator,
      header: table.names ? undefined : layout.header !== undefined,
      sheets: table.sheets,
    },
    question: roles.question,
  };
}

async function previewGraph(source: Source, format: GraphFormat, options: ImportOptions): Promise<Contents> {
  const kind = await kindOfGraphFile(source, format, options.kind);
  const edges: Edge[] = [];
  let vertices = 0;
  const ignore = (): void => {};
  try {
    const vertex = (): void => {
      if (++vertices > PREVIEW_VERTICES) throw new Enough();
    };
    const edge = (found: Edge): void => {
      if (edges.push(found) === PREVIEW_ROWS) throw new Enough();
    };
    await format.read(
      source,
      { kind, vertex, edge, numberedIds: ignore, textAttribute: ignore, labelledBy: ignore },
      options,
    );
  } catch (error) {
    if (!(error instanceof Enough)) throw error;
  }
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

/** Reads only the start of a file, so the import itself may still have a question. */
export async function previewFile(
  file: string,
  given: ImportOptions,
  monitor: Monitor,
): Promise<PreviewOutcome> {
  const options = checkedOptions(given);
  const source = await openSource(file, options, monitor);
  const format = await formatOf(source, options);
  const { question, ...contents } = await ('open' in format
    ? previewTable(source, format, options)
    : previewGraph(source, format, options));
  const { warnings } = source.report.report;
  return {
    preview: {
      ...contents,
      name: defaultName(source.name),
      format: format.title,
      bytes: source.bytes.size,
      warnings,
    },
    question,
  };
}

export async function previewSideTable(
  side: SideTable,
  kind: DatasetKind,
  monitor: Monitor,
): Promise<SidePreview> {
  const source = await openSource(side.file, side, monitor);
  const layout = sideTableLayout(source, await openSideTable(source, side), side);
  const titles = titlesOf(layout.names);
  try {
    const { key, name, domain } = sideTableRoles(new Columns(source.name, layout), side, kind);
    return { titles, found: { describes: domain, key: key + 1, name: name === undefined ? null : name + 1 } };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { titles, problem: error.message };
  }
}
