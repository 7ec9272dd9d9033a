// A table with one row for each user, item or vertex, which gives them names and attributes.
import { endpointDomains, type DatasetKind, type Domain } from '../../../common/dataset.ts';
import { InputError } from '../../../common/errors.ts';
import { formatCount, formatQuantity } from '../../../common/format.ts';
import { AmbiguousInput, type SideTable } from '../../../common/import/options.ts';
import type { Source } from '../source/source.ts';
import { looksNumeric } from '../values/numbers.ts';
import type { DescribedIds } from '../writing/described-ids.ts';
import { cellsOf, type Cells } from '../writing/dictionary.ts';
import { nameRank } from './column-names.ts';
import { Columns } from './columns.ts';
import { dataRows } from './data-rows.ts';
import { findLayout, type Layout } from './layout.ts';
import { mostly, type Table } from './table.ts';

const meanings = { users: 'user', items: 'item', vertices: 'key' } as const;

/** Columns count from 0. The domain is absent where only the data's ids can tell it. */
interface SideRoles {
  key: number;
  name?: number;
  domain?: Domain;
}

export interface OpenedTable {
  source: Source;
  table: Table;
  layout: Layout;
}

/** A column may hold ids or display names. `count` is how many of its first cells the better reading finds. */
function matchOf(
  columns: Columns,
  column: number,
  domain: Domain,
  writer: DescribedIds,
): { count: number; byName: boolean } {
  const cells = cellsOf(columns.cells(column));
  const [ids, names] = [writer.ids(domain).find(cells), writer.findByName(domain, cells)].map(
    (codes) => new Set(codes.filter((code) => code >= 0)).size,
  ) as [number, number];
  return { count: Math.max(ids, names), byName: names > ids };
}

/** A guessed column that has none of the ids is in doubt if another has them. */
function askIfOtherKey(
  columns: Columns,
  key: number,
  domains: Domain[],
  writer: DescribedIds,
  width: number,
): void {
  const countOf = (column: number): number =>
    Math.max(...domains.map((domain) => matchOf(columns, column, domain, writer).count));
  if (countOf(key) > 0) return;
  const others = [...Array(width).keys()].filter(
    (column) => 2 * countOf(column) > columns.cells(column).length,
  );
  if (others.length === 0) return;
  throw new AmbiguousInput({
    message: `${columns.file}: ${columns.describe(key)} has none of the data's ids near its top. Which column has them?`,
    option: 'key',
    choices: [...others, key].map((column) => ({ label: columns.title(column), value: column + 1 })),
  });
}

function domainByIds(columns: Columns, key: number, writer: DescribedIds): Domain {
  const domains = endpointDomains('ratings');
  const [users, items] = domains.map((domain) => matchOf(columns, key, domain, writer).count) as [
    number,
    number,
  ];
  if (Math.min(users, items) <= Math.max(users, items) / 4) return users > items ? 'users' : 'items';
  const stem = columns.file.replace(/s?\.[^]*$/, '');
  const byFile = domains.find((domain) => nameRank(stem, meanings[domain]) >= 0);
  if (byFile) return byFile;
  throw new AmbiguousInput({
    message: `${columns.file}: its ids occur among both the users and the items. Which does it describe?`,
    option: 'describes',
    choices: domains.toReversed().map((value) => ({ label: `The ${value}`, value })),
  });
}

function guessKey(columns: Columns, side: SideTable, kind: DatasetKind): number {
  const byDomain = side.describes && side.describes !== 'vertices' ? [meanings[side.describes]] : [];
  const others = kind === 'graph' ? (['user'] as const) : (['item', 'user'] as const);
  const named = columns.named('key', ...byDomain, ...others);
  const isKey = named !== undefined && !columns.isNamed(named, 'name');
  return columns.take(isKey ? named : (columns.free[0] ?? 0));
}

function guessName(columns: Columns): number | undefined {
  const isVaried = (column: number): boolean => {
    const cells = columns.cells(column).filter(Boolean);
    return new Set(cells).size > 0.8 * cells.length;
  };
  const named = columns.named('name');
  if (named !== undefined) return !columns.isNamed(named, 'label') || isVaried(named) ? named : undefined;
  const next = columns.free[0];
  return !columns.hasNames &&
    next !== undefined &&
    !mostly(columns.cells(next), looksNumeric) &&
    isVaried(next)
    ? next
    : undefined;
}

/** The user's choices come first, so that no guess takes a column that has been given a role. */
export function sideTableRoles(columns: Columns, side: SideTable, kind: DatasetKind): SideRoles {
  const [givenKey, givenName] = [columns.given(side.key), columns.given(side.name)];
  const key = givenKey ?? guessKey(columns, side, kind);
  const byName = endpointDomains(kind).find(
    (domain) => kind === 'graph' || columns.isNamed(key, meanings[domain]),
  );
  return {
    key,
    name: side.name === undefined ? guessName(columns) : givenName,
    domain: side.describes ?? byName,
  };
}

/** Ids do not recur in such a table, so that is no sign of a header here. A column given by name is one. */
export function sideTableLayout(source: Source, table: Table, side: SideTable): Layout {
  const namesColumn = [side.key, side.name].some((column) => /\D/.test(String(column ?? '')));
  try {
    return findLayout(source.name, table, { ...side, header: side.header ?? (namesColumn || undefined) });
  } catch (error) {
    if (!(error instanceof AmbiguousInput)) throw error;
    return findLayout(source.name, table, { ...side, header: false });
  }
}

/** A node table or a catalogue `addsIds`; any other only describes the ids that the data has. Returns how many it describes. */
export async function loadSideTable(
  { source, table, layout }: OpenedTable,
  side: SideTable,
  writer: DescribedIds,
  { addsIds, leads }: { addsIds: boolean; leads: boolean },
): Promise<number> {
  const { report } = source;
  const columns = new Columns(source.name, layout);
  const { key, name, domain: named } = sideTableRoles(columns, side, writer.kind);
  if (side.key === undefined)
    askIfOtherKey(columns, key, endpointDomains(writer.kind), writer, layout.names.length);
  const domain = named ?? domainByIds(columns, key, writer);
  if (!endpointDomains(writer.kind).includes(domain))
    throw new InputError(
      `${source.name} cannot describe ${domain}: ${writer.kind === 'graph' ? 'a graph has vertices' : 'ratings have users and items'}.`,
    );
  const kept = [...new Set([name ?? [], columns.free].flat())];
  const attributes = kept.map((column) =>
    writer.addAttribute(domain, column === name && !columns.hasNames ? 'name' : columns.title(column)),
  );
  const label = kept.findIndex((column) => column !== name && columns.isNamed(column, 'label'));
  if (domain === 'vertices' && label >= 0 && (addsIds || writer.labelAttribute === undefined))
    writer.labelAttribute = attributes[label]!.name;

  const ids = writer.ids(domain);
  const known = ids.size;
  const { byName } = matchOf(columns, key, domain, writer);
  const codesOf = (cells: Cells): Int32Array => {
    const codes = byName ? writer.findByName(domain, cells) : ids.find(cells);
    if (!addsIds) return codes;
    const added = ids.encode({ ...cells, picks: cells.picks.filter((_, at) => codes[at]! < 0) });
    let next = 0;
    return codes.map((code) => (code < 0 ? added[next++]! : code));
  };
  const described = new Uint8Array(known);
  let [matched, distinct] = [0, 0];
  for await (const all of dataRows(table, layout, { ids: [key], skipShortRows: false }, report)) {
    const found = codesOf(all.cells(key));
    found.forEach((code, at) => {
      if (code < 0) return report.add('unknown-id', all.line(at), all.text(at, key));
      // New ids get their codes in turn.
      if (code < known ? described[code] : code < known + distinct - matched)
        return report.add('repeated-id', all.line(at), all.text(at, key));
      if (code < known) matched += described[code] = 1;
      distinct++;
    });
    const selection = all.filter((at) => found[at]! >= 0);
    const codes = found.filter((code) => code >= 0);
    attributes.forEach((attribute, at) => attribute.set(selection.cells(kept[at]!), (row) => codes[row]!));
  }
  if (addsIds && known > 0 && matched === 0)
    throw new InputError(
      `${source.name}: ${columns.describe(key)} has neither the ids nor the names of the ${domain === 'vertices' ? "graph's vertices" : domain}. Choose its column of ids.`,
    );
  if (name !== undefined && (leads || side.name !== undefined || !writer.names.has(domain)))
    writer.useAsNames(domain, attributes[0]!);
  const names = name === undefined ? '' : `, and ${columns.describe(name)} their names`;
  report.note(
    `${columns.describe(key)} holds the ${byName ? 'names' : 'ids'} of ${domain}${names}; it describes ${formatCount(distinct)} of ${formatQuantity(ids.size, 'id')}.`,
  );
  if (distinct === 0)
    report.warn(
      `no id in ${columns.describe(key)} matches any of the ${domain}. Ids are compared exactly as typed.`,
    );
  return distinct;
}
