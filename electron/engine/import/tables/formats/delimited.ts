import { InputError } from '../../../../common/errors.ts';
import type { ReadingOptions } from '../../../../common/import/options.ts';
import type { TableFormat } from '../../format.ts';
import { limits } from '../../limits.ts';
import { headOf } from '../../source/bytes.ts';
import type { Source } from '../../source/source.ts';
import { looksNumeric } from '../../values/numbers.ts';
import { textRow } from '../batch.ts';
import { filledWidth, SAMPLE_ROWS, usualWidth, type Dialect, type TextRow } from '../table.ts';
import { Splitter, splitText } from './splitter.ts';
import { unwrapLines } from './wrapped-lines.ts';

/** The earlier wins a tie. The rare ones occur inside ids too, so they are tried last. */
const commonSeparators = ['tab', '::', ';', '|', ',', '\x01', '\x1f'];
const rareSeparators = ['->', ':', '~', '^', '，'];
const SAMPLE_CELLS = 200_000;
const EXCEL_HINT = /^"?sep=([^\r\n"])"?[\r\n]/i;
const spellings = new Map([
  ['\t', 'tab'],
  ['\\t', 'tab'],
  [' ', 'space'],
  ['comma', ','],
  ['semicolon', ';'],
]);

/** Texts that could be cut into columns, but wrongly. */
const foreignTexts: [RegExp, string][] = [
  [/^\s*<(graphml|gexf|graph)[\s>]/m, 'XML with other text above it'],
  [/^t[ \t]+(#|\d+)[ \t]+\d+\s+e[ \t]+\d+[ \t]+\d/, 'a t/v/e graph without its v lines'],
  [/^(t[,;].*[\r\n]+)?v[,;]0[,;].*[\r\n]+v[,;]1[,;]/, 'a t/v/e graph saved as CSV'],
  [/^\s*nodedef>/i, 'a GDF graph'],
  [/^\s*(\{'|\[\s*(\(|\{'|\[')|\([^()\r\n]*\),?[\r\n])/, 'a printout of Python values'],
];

interface Start {
  head: Buffer;
  whole: boolean;
}

interface Trial {
  separator: string;
  sample: TextRow[];
  isPartial: boolean;
  width: number;
  /** The rows of that width, and their share of all. */
  fitting: TextRow[];
  share: number;
}

function sampleRows(
  source: Source,
  { head, whole }: Start,
  dialect: Dialect,
): { all: TextRow[]; isPartial: boolean } {
  const sample: TextRow[] = [];
  let [rows, cells] = [0, 0];
  for (const batch of new Splitter(source.name, dialect, 0, SAMPLE_ROWS).split(head, whole)) {
    for (let row = 0; row < batch.rows; row++) sample.push(textRow(batch, row));
    rows += batch.flags.subarray(0, batch.rows).filter((flags) => flags === 0).length;
    cells += batch.firstCells[batch.rows]!;
    if (rows >= SAMPLE_ROWS || sample.length > 20 * SAMPLE_ROWS || (cells > SAMPLE_CELLS && rows >= 5))
      return { all: sample, isPartial: true };
  }
  return { all: sample, isPartial: !whole };
}

function tryOut(source: Source, start: Start, separator: string, options: ReadingOptions): Trial {
  const { all, isPartial } = sampleRows(source, start, { separator, quotes: options.quotes ?? true });
  const sample = all.filter((row) => row.line > (options.skipLines ?? 0));
  const filled = sample.filter((row) => filledWidth(row) > 0 && !row.cells[0]!.startsWith('```'));
  const rows = filled.every((row) => row.marked) ? filled : filled.filter((row) => !row.marked);
  const split = rows.filter((row) => filledWidth(row) > 1);
  const { width } = usualWidth(split, (row) => row.cells.length);
  const fitting = split.filter((row) => row.cells.length === width);
  // A row of another width still speaks for a separator, as where only some edges have a weight.
  return {
    separator,
    sample,
    isPartial,
    width,
    fitting,
    share: (fitting.length + split.length) / 2 / (rows.length || 1),
  };
}

/** What speaks for a separator, weightiest first. */
function merits({ separator, share, width, fitting }: Trial): number[] {
  const rows = fitting.slice(-20).map(({ cells }) => cells);
  const leavesCommas = rows.every((cells) => /[,;|]$/.test(cells[0]!));
  const findsNumbers = rows.every((cells) => cells.slice(0, 3).some(looksNumeric));
  // A value seldom holds a tab.
  return [share, !leavesCommas, separator === 'tab', findsNumbers, width].map(Number);
}

function bestOf(trials: Trial[]): Trial | undefined {
  return trials
    .filter(({ share }) => share > 0)
    .map((trial) => ({ trial, scores: merits(trial) }))
    .toSorted((a, b) => b.scores.map((score, at) => score - a.scores[at]!).find(Boolean) ?? 0)[0]?.trial;
}

/** Whether spaces separate the columns although `other` also divides most rows. */
function spacesPrevail(spaces: Trial, other: Trial): boolean {
  if (other.separator === 'tab') {
    // Edits by hand mix the two. But a row without a tab may also be a title, so most of it must be numbers.
    const tabless = new Set(other.sample.filter((row) => row.cells.length === 1).map(({ line }) => line));
    const isMixed = spaces.fitting.some(
      ({ line, cells }) => tabless.has(line) && cells.filter(looksNumeric).length >= cells.length / 2,
    );
    const allNumbers = spaces.fitting.slice(1).every(({ cells }) => cells.every(looksNumeric));
    return (
      spaces.share >= other.share &&
      (spaces.width > other.width ? allNumbers : spaces.width === other.width && isMixed)
    );
  }
  const holdsOnlyInside = (cell: string): boolean =>
    !cell.includes(other.separator) ||
    cell.startsWith("{'") ||
    (other.separator === ',' && /^-?[\d.]+,\d+$/.test(cell));
  return (
    spaces.share >= other.share &&
    spaces.width > 2 &&
    spaces.fitting.some(({ cells }) => cells.some((cell) => cell.includes(other.separator))) &&
    spaces.fitting.every(({ cells }) => cells.every(holdsOnlyInside))
  );
}

/** Whether `outer` gives pairs of ids such as `std::map` or `sp|P01`, which `inner` would cut up. */
function enclosesIds(outer: Trial, inner: Trial): boolean {
  if (inner.separator !== '::' && inner.separator !== '|') return false;
  const sources = new Set(outer.fitting.map(({ cells }) => cells[0]));
  const isJoined = (cell: string): boolean => cell.split(inner.separator).filter(Boolean).length > 1;
  return (
    outer.share >= inner.share &&
    outer.fitting.every(({ cells }) => cells.slice(0, 2).every(isJoined)) &&
    outer.fitting.some(({ cells }) => sources.has(cells[1]))
  );
}

/** Such as `(0, 1) (1, 1)` and `1: 2 3`, whose commas and colons divide no columns. */
function beginsSpacedList({ cells }: TextRow): boolean {
  return /^(\(.+, .+\) \S.*|\d+: \d+ \d+)( |$)/.test(cells.slice(0, 3).join(' '));
}

function guess(source: Source, start: Start, options: ReadingOptions): Trial {
  const tryAll = (separators: string[]): Trial[] =>
    separators
      .filter((separator) => start.head.includes(separator === 'tab' ? '\t' : separator))
      .map((separator) => tryOut(source, start, separator, options));
  const trials = tryAll(commonSeparators);
  const common = bestOf(trials);
  const spaces = tryOut(source, start, 'space', options);
  if (spaces.share > 0 && spaces.fitting.every(beginsSpacedList)) return spaces;
  // As in `ann: bob, cy`.
  const headed =
    common &&
    common.share < 1 &&
    tryAll(['->', ':']).find(
      ({ share, width, fitting }) =>
        share === 1 && width === 2 && fitting.every(({ cells }) => /^[^\s,;|]+$/.test(cells[0]!)),
    );
  if (headed) return headed;
  if (common && common.share >= 0.5) {
    const outer = [...trials, spaces].find((trial) => trial !== common && enclosesIds(trial, common));
    return outer ?? (spacesPrevail(spaces, common) ? spaces : common);
  }
  // Lists are uneven whatever divides them, and the names in them may hold spaces.
  if (common && common.share >= 0.3 && spaces.fitting.length < spaces.sample.length / 2) return common;
  const rare = bestOf(tryAll(rareSeparators));
  const standsAlone = rare && spaces.fitting.every(({ cells }) => cells.includes(rare.separator));
  if (rare && rare.share >= 0.5 && (standsAlone || rare.share > spaces.share)) return rare;
  // Titles can outnumber the rows of a small table, but only the rows hold numbers.
  const numbered = (trial: Trial): number =>
    trial.fitting.filter(({ cells }) => cells.some(looksNumeric)).length;
  return common &&
    numbered(common) >= numbered(spaces) &&
    (numbered(common) > 0 || common.share >= spaces.share)
    ? common
    : spaces;
}

export const delimited: TableFormat = {
  name: 'text',
  title: 'Delimited text',
  // Angle brackets may also enclose the URIs of an edge list.
  recognises: (start) => start !== '' && !/^<([?!]|[\w.-]+[\s>][^]*<\/)/.test(start),

  async open(file, options) {
    const foreign =
      options.format === undefined &&
      foreignTexts.find(([pattern]) => pattern.test(file.head.toString('utf8', 0, 4096)));
    if (foreign)
      throw new InputError(
        `${file.name} is ${foreign[1]}, which Weft does not read. Save it as a table, or give the format as "text".`,
      );
    const source = options.separator === undefined && options.quotes !== false ? unwrapLines(file) : file;
    const breaks =
      source.head
        .subarray(0, 1 << 18)
        .toString('latin1')
        .match(/[\r\n]+/g)?.length ?? 0;
    const start = source.whole || breaks > 20 ? source : await headOf(source.text(), 2 * limits.lineBytes);
    const hint = EXCEL_HINT.exec(start.head.toString('utf8', 0, 16))?.[1];
    const given = options.separator ?? hint;
    if (given && /["\r\n]/.test(given))
      throw new InputError('A separator cannot hold a quote or a line break.');
    const below = { ...options, skipLines: Math.max(options.skipLines ?? 0, hint ? 1 : 0) };
    const { separator, sample, isPartial } = given
      ? tryOut(source, start, spellings.get(given) ?? given, below)
      : guess(source, start, below);
    const text = { source, separator, quotes: options.quotes ?? true };
    return {
      sample,
      isPartial,
      separator,
      contents: text,
      batches: (width) => splitText(source, text, width),
    };
  },
};
