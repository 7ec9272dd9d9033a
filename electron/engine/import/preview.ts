import type { DatasetKind } from '../../common/dataset.ts';
import { InputError } from '../../common/errors.ts';
import type { ImportOptions, SideTable } from '../../common/import/options.ts';
import { type ImportPreview, type PreviewOutcome, type SidePreview } from '../../common/import/preview.ts';
import type { Monitor } from '../../common/progress.ts';
import { statedDirection } from './direction.ts';
import type { TableFormat } from './format.ts';
import { previewGraph } from './graphs/preview-graph.ts';
import { namesCount } from './guess-words.ts';
import { checkedOptions, defaultName } from './import-file.ts';
import { headerLine, openSideTable, planTable, tableReading } from './open-table.ts';
import { formatOf } from './registry.ts';
import { excerpt } from './report-builder.ts';
import { openSource, type Source } from './source/source.ts';
import { Columns } from './tables/columns.ts';
import { sideTableLayout, sideTableRoles } from './tables/side-table.ts';
import { directionEvidence } from './tables/table-direction.ts';

const PREVIEW_ROWS = 8;

type Contents = Pick<ImportPreview, 'kind' | 'kinds' | 'columns' | 'rows' | 'table' | 'direction'> &
  Pick<PreviewOutcome, 'question'>;

function titlesOf(names: string[]): string[] {
  return names.map((name, column) => excerpt(name) || `Column ${column + 1}`);
}

async function previewTable(source: Source, format: TableFormat, options: ImportOptions): Promise<Contents> {
  const planned = await planTable(source, format, options);
  const { table, layout, roles } = planned;
  const reading = tableReading(planned);
  return {
    kind: roles.kind,
    kinds: ['ratings', 'graph'],
    columns: titlesOf(layout.names).map((title, column) => ({
      title,
      ...reading.columns[column]!,
      ...(namesCount(title) && { isCount: true }),
    })),
    rows: layout.rows
      .slice(0, PREVIEW_ROWS)
      .map(({ line, cells }) => ({ line, cells: layout.names.map((_, at) => excerpt(cells[at] ?? '')) })),
    table: {
      layout: reading.layout,
      rowIds: planned.unfolded?.rowIds,
      separator: table.separator,
      header: table.names ? undefined : headerLine(planned) !== undefined,
      sheets: table.sheets,
    },
    direction: statedDirection(directionEvidence(planned)),
    question: roles.question,
  };
}

/** Reads only the start of a file, so the import itself may still have a question. */
export async function previewFile(
  file: string,
  given: ImportOptions,
  monitor: Monitor,
): Promise<PreviewOutcome> {
  const options = checkedOptions(given);
  const source = { ...(await openSource(file, options, monitor)), isPreview: true };
  const format = await formatOf(source, options);
  const { question, ...contents }: Contents = await ('open' in format
    ? previewTable(source, format, options)
    : previewGraph(source, format, options, PREVIEW_ROWS));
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
