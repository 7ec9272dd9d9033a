// Settles whether a table holds rows, lists or a matrix, and gives it as rows whichever it is.
import type { DatasetKind } from '../../../common/dataset.ts';
import { InputError } from '../../../common/errors.ts';
import type { ImportOptions, ImportQuestion, TableLayout } from '../../../common/import/options.ts';
import { layoutNouns } from '../../../common/import/reading.ts';
import { rowFlags, textRow } from './batch.ts';
import { findHeading, type Heading } from './evidence/blocks.ts';
import { weighLists, type ListsFound } from './evidence/lists.ts';
import { weighMatrix, type MatrixFound } from './evidence/matrix.ts';
import type { Support } from './evidence/support.ts';
import { whichKind } from './evidence/questions.ts';
import { filledRows, findLayout, type Layout } from './layout.ts';
import { checkColumnCount, filledWidth, SAMPLE_ROWS, usualWidth, type Table, type TextRow } from './table.ts';
import { blockUnfolder, listUnfolder } from './unfolding/lists.ts';
import { withoutMargin } from './unfolding/margin.ts';
import { matrixUnfolder } from './unfolding/matrix.ts';
import { isFence, unfold, type Unfolder } from './unfolding/pair-batch.ts';

export interface ShapedTable {
  table: Table;
  layout: Layout;
  /** Absent for a table of rows. */
  unfolded?: {
    from: Exclude<TableLayout, 'rows'>;
    /** The columns of the user and the item, or of the source and the target. */
    ends: [number, number];
    kind?: DatasetKind;
    headerLine?: number;
    rowIds?: boolean;
  };
  question?: ImportQuestion;
}

type Plan = Omit<NonNullable<ShapedTable['unfolded']>, 'headerLine'> & {
  unfolder: Unfolder;
  question?: ImportQuestion;
};

const layoutLabels: Record<TableLayout, string> = {
  rows: 'Rows: a pair of ids on each line, and then other values',
  lists: 'Lists: an id on each line, and then its neighbours or items',
  matrix: 'A matrix: a line for each user or vertex, and a column for each item or vertex',
};

export function kindOfOptions(options: ImportOptions): DatasetKind | undefined {
  if (options.kind) return options.kind;
  if (options.user ?? options.item) return 'ratings';
  return (options.source ?? options.target ?? options.nodes) ? 'graph' : undefined;
}

function planBlocks(heading: Heading, rows: TextRow[], { kind }: ImportOptions): Plan {
  const members = rows.filter((row) => !row.marked && !row.cells[0]!.endsWith(':'));
  const width = heading === 'degree' ? 2 : Math.max(1, usualWidth(members, filledWidth).width);
  const unfolder = blockUnfolder(heading, width, rows.find((row) => heading === 'hash' || !row.marked)!.line);
  if (heading !== 'colon') return { from: 'lists', ends: [0, 1], kind: 'graph', unfolder };
  // The Netflix Prize has a block for each film.
  return { from: 'lists', ends: kind === 'graph' ? [0, 1] : [1, 0], kind: 'ratings', unfolder };
}

function planLists(found: ListsFound, options: ImportOptions): Plan {
  const { rowIds, extra } = found;
  const question: ImportQuestion = {
    message: 'each line is a list, and its first id also occurs inside other lists. What is that first id?',
    option: 'rowIds',
    choices: [
      { label: 'The user or vertex that the list is of', value: true },
      { label: 'An item like the others, so that each line is a basket', value: false },
    ],
  };
  return {
    from: 'lists',
    ends: [0, 1],
    kind: extra?.holds === 'relation' ? 'graph' : rowIds ? undefined : 'ratings',
    rowIds,
    unfolder: listUnfolder(found, options.comments),
    question: rowIds === undefined ? question : undefined,
  };
}

/** It stops counting once there are more rows than columns. */
async function isSquare(table: Table, { body, columns }: MatrixFound): Promise<boolean> {
  const firstLine = body[0]?.line ?? Infinity;
  let rows = 0;
  for await (const batch of table.batches(0)) {
    const { flags, lines } = batch;
    for (let row = 0; row < batch.rows; row++)
      if (
        !(flags[row]! & (rowFlags.blank | rowFlags.marked)) &&
        !isFence(batch, row) &&
        batch.firstLine + lines[row]! >= firstLine
      )
        rows++;
    if (rows > columns.length) break;
  }
  return rows === columns.length;
}

async function planMatrix(
  file: string,
  table: Table,
  found: MatrixFound,
  options: ImportOptions,
): Promise<Plan> {
  const { rowIds, header, namesAgree, isLikeGraph, leavesBlanks } = found;
  const isNumbered = !rowIds && !header;
  const mayBeGraph = options.kind !== 'ratings' && namesAgree && (await isSquare(table, found));
  if (options.kind === 'graph' && isNumbered && !mayBeGraph)
    throw new InputError(
      `${file} is a matrix that is not square, so it is no graph. Read it as ratings, or give --layout rows or --layout lists if it is not a matrix.`,
    );
  const kind = options.kind ?? (mayBeGraph ? 'graph' : 'ratings');
  const keepsZeros =
    kind === 'ratings' && (options.unrated === undefined ? leavesBlanks : options.unrated !== 0);
  // Under a header alone, the rows of a graph's matrix are in the order of its columns.
  const rowNames =
    kind === 'graph' && mayBeGraph && header && !rowIds ? found.columns.map(({ name }) => name) : undefined;
  return {
    from: 'matrix',
    ends: [0, 1],
    kind,
    rowIds,
    unfolder: matrixUnfolder(found, { keepsZeros, rowNames, comments: options.comments }),
    question: !options.kind && mayBeGraph && !isLikeGraph ? whichKind('it is a square matrix') : undefined,
  };
}

async function unfolded(
  file: string,
  original: Table,
  { unfolder, question, ...plan }: Plan,
): Promise<ShapedTable> {
  const { names, firstLine, headerLine } = unfolder;
  checkColumnCount(file, names.length);
  const table = unfold(original, unfolder);
  const rows: TextRow[] = [];
  for await (const batch of table.batches(names.length)) {
    for (let row = 0; row < batch.rows && rows.length < SAMPLE_ROWS; row++)
      if (batch.flags[row] === 0 && batch.firstLine + batch.lines[row]! >= firstLine)
        rows.push(textRow(batch, row));
    if (rows.length === SAMPLE_ROWS) break;
  }
  if (rows.length === 0)
    throw new InputError(
      `${file}, read as ${layoutNouns[plan.from]}, holds no pair of ids. Check --layout and --separator.`,
    );
  const layout = { names, firstLine, rows, comments: true, fits: () => true, isShifted: () => false };
  return { table, layout, unfolded: { ...plan, headerLine }, question };
}

export async function shapeTable(file: string, whole: Table, given: ImportOptions): Promise<ShapedTable> {
  const options = { ...given, kind: kindOfOptions(given) };
  const asRows = (): ShapedTable => ({ table: whole, layout: findLayout(file, whole, options) });
  const table = withoutMargin(whole);
  const filled = filledRows(table, options);
  const heading =
    !table.names && (options.layout ?? 'lists') === 'lists' && !options.comments && findHeading(filled);
  if (heading) return unfolded(file, table, planBlocks(heading, filled, options));
  // To choose a column is to say that there are columns.
  const choosesColumn =
    options.item ?? options.target ?? options.value ?? options.time ?? options.attributes?.[0];
  if (options.layout === 'rows' || (!options.layout && choosesColumn)) return asRows();

  const plain = filled.filter((row) => !row.marked || options.comments === false);
  const rows = table.names ? [{ cells: table.names, line: 0 }, ...plain] : plain;
  const reading = table.names ? { ...options, header: true } : options;
  const found = {
    matrix: weighMatrix(rows, !table.isPartial && table.sample.length < SAMPLE_ROWS, reading),
    lists: weighLists(rows, reading),
  };
  // Lists that are padded to one width have the blanks of a matrix, but only at their ends.
  const supported = (support: Support): ('matrix' | 'lists')[] =>
    (['lists', 'matrix'] as const).filter((layout) => found[layout].support === support);
  const layout = options.layout ?? supported('yes')[0];
  if (layout === 'lists') return unfolded(file, table, planLists(found.lists, options));
  if (layout === 'matrix') return unfolded(file, table, await planMatrix(file, table, found.matrix, options));
  const open = (options.user ?? options.source) ? [] : supported('maybe');
  if (open.length === 0) return asRows();
  const question: ImportQuestion = {
    message: `its lines can be read as rows or as ${open.map((value) => layoutNouns[value]).join(' or ')}, and the cells do not tell. Which are they?`,
    option: 'layout',
    choices: (['rows', ...open] as const).map((value) => ({ label: layoutLabels[value], value })),
  };
  const plan =
    open[0] === 'lists'
      ? planLists(found.lists, options)
      : await planMatrix(file, table, found.matrix, { ...options, kind: 'ratings' });
  return unfolded(file, table, { ...plan, kind: plan.kind ?? 'graph', question });
}
