// A table with one row for each user, item or vertex, which gives them names and attributes.
import { endpointDomains, type DatasetKind, type Domain } from '../../../common/dataset.ts';
import { InputError } from '../../../common/errors.ts';
import { formatCount, formatQuantity } from '../../../common/format.ts';
import { AmbiguousInput, type SideTable } from '../../../common/import/options.ts';
import type { Source } from '../source/source.ts';
import { looksNumeric } from '../values/numbers.ts';
import type { DatasetWriter } from '../writing/dataset-writer.ts';
import { cellsOf } from '../writing/dictionary.ts';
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

function domainByIds(columns: Columns, key: number, writer: DatasetWriter): Domain {
  const domains = endpointDomains('ratings');
  const ids = cellsOf(columns.cells(key));
  const [users, items] = domains.map(
    (domain) =>
      writer
        .ids(domain)
        .find(ids)
        .filter((code) => code >= 0).length,
  ) as [number, number];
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

/** Ids do not recur in such a table, so that is no sign of a header here. */
export function sideTableLayout(source: Source, table: Table, side: SideTable): Layout {
  try {
    return findLayout(source.name, table, side);
  } catch (error) {
    if (!(error instanceof AmbiguousInput)) throw error;
    return findLayout(source.name, table, { ...side, header: false });
  }
}

/** A node table `addsIds`; any other only describes the ids that the data has. */
export async function loadSideTable(
  source: Source,
  table: Table,
  side: SideTable,
  writer: DatasetWriter,
  addsIds: boolean,
): Promise<void> {
  const { report } = source;
  const layout = sideTableLayout(source, table, side);
  const columns = new Columns(source.name, layout);
  const {
    key,
    name,
    domain = domainByIds(columns, key, writer),
  } = sideTableRoles(columns, side, writer.kind);
  if (!endpointDomains(writer.kind).includes(domain))
    throw new InputError(
      `${source.name} cannot describe ${domain}: ${writer.kind === 'graph' ? 'a graph has vertices' : 'ratings have users and items'}.`,
    );
  const kept = [...new Set([name ?? [], columns.free].flat())];
  const attributes = kept.map((column) =>
    writer.addAttribute(domain, column === name && !columns.hasNames ? 'name' : columns.title(column)),
  );
  if (name !== undefined) writer.useAsNames(domain, attributes[0]!);
  const label = kept.findIndex((column) => column !== name && columns.isNamed(column, 'label'));
  if (domain === 'vertices' && label >= 0) writer.labelAttribute ??= attributes[label]!.name;

  const ids = writer.ids(domain);
  const described = new Uint8Array(addsIds ? 0 : ids.size);
  let distinct = 0;
  for await (const all of dataRows(table, layout, { ids: [key], skipShortRows: false }, report)) {
    const found = addsIds ? ids.encode(all.cells(key)) : ids.find(all.cells(key));
    found.forEach((code, at) => {
      if (code < 0) return report.add('unknown-id', all.line(at), all.text(at, key));
      if (addsIds ? code < distinct : described[code])
        return report.add('repeated-id', all.line(at), all.text(at, key));
      if (!addsIds) described[code] = 1;
      distinct++;
    });
    const selection = all.filter((at) => found[at]! >= 0);
    const codes = found.filter((code) => code >= 0);
    attributes.forEach((attribute, at) => attribute.set(selection.cells(kept[at]!), (row) => codes[row]!));
  }
  const names = name === undefined ? '' : `, and ${columns.describe(name)} their names`;
  report.note(
    `${columns.describe(key)} holds the ids of ${domain}${names}; it describes ${formatCount(distinct)} of ${formatQuantity(ids.size, 'id')}.`,
  );
  if (distinct === 0)
    report.warn(
      `no id in ${columns.describe(key)} matches any of the ${domain}. Ids are compared exactly as typed.`,
    );
}
