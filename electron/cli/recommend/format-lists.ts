import { heading, type Nouns } from '../../common/datasets/words.ts';
import { formatCount, formatDecimal } from '../../common/format.ts';
import {
  mainReasons,
  type PairScores,
  type ScoredItem,
} from '../../analyses/recommenders/questions/answers.ts';
import { formatGrid } from '../terminal.ts';

type Columns<Row> = [heading: string, text: (row: Row, at: number) => string, isNumber?: true][];

/** Leaves out a column that has nothing in it. */
function formatColumns<Row>(rows: Row[], all: Columns<Row>): string {
  const columns = all.filter(([, text]) => rows.some((row, at) => text(row, at) !== ''));
  return formatGrid(
    [columns.map(([heading]) => heading), ...rows.map((row, at) => columns.map(([, text]) => text(row, at)))],
    columns.map(([, , isNumber]) => isNumber === true),
  );
}

export function formatItems(title: string, items: ScoredItem[], nouns: Nouns, scoreHeading?: string): string {
  if (items.length === 0) return `${title}\nThere is no item left to list.`;

  const table = formatColumns(items, [
    ['Rank', (_, at) => String(at + 1), true],
    ['Item', ({ id }) => id],
    ['Name', ({ id, name }) => (name === id ? '' : name)],
    [scoreHeading ?? '', ({ score }) => (scoreHeading ? formatDecimal(score) : ''), true],
    [heading(nouns.ofItem), ({ ratings }) => formatCount(ratings), true],
    ['Note', ({ untrained }) => (untrained ? 'never trained' : '')],
    ['Because of', (item) => mainReasons(item, nouns).join('; ')],
  ]);
  return `${title}\n${table}`;
}

export function formatPairs({ pairs }: PairScores): string {
  return formatColumns(pairs, [
    ['User', ({ user }) => user],
    ['Item', ({ item }) => item],
    ['Name', ({ item, itemName }) => (itemName === item ? '' : itemName)],
    ['Score', ({ score }) => formatDecimal(score), true],
    ['Cold', ({ cold }) => cold ?? ''],
  ]);
}
