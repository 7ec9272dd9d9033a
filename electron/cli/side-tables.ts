// The flags that give tables of names and attributes.
import { Option } from 'commander';
import { repeatedOption, type Flags } from './flag-values.ts';

export function sideTableOptions(): Option[] {
  return [
    repeatedOption('--side-table <file>', 'Names and attributes for the ids in the data; may be repeated'),
    new Option('--user-table <file>', 'A side table of users'),
    new Option('--item-table <file>', 'A side table of items'),
    new Option('--table-key <column>', "The tables' column of ids"),
    new Option('--table-header', "The tables' first row names their columns"),
    new Option('--no-table-header', "The tables' first row is data"),
    new Option('--table-encoding <name>', "The tables' encoding, when it is not UTF-8"),
  ];
}

export function tableOfFlags(file: unknown, { tableKey, tableHeader, tableEncoding }: Flags): Flags {
  return { file, key: tableKey, header: tableHeader, encoding: tableEncoding };
}

export function sideTablesOf(flags: Flags): Flags[] | undefined {
  const { userTable, itemTable, catalogue, sideTable = [] } = flags;
  const tables = [
    // First, so that the other tables describe its items too.
    ...(catalogue === undefined
      ? []
      : [{ ...tableOfFlags(catalogue, flags), describes: 'items', addsIds: true }]),
    ...(sideTable as string[]).map((file) => tableOfFlags(file, flags)),
    ...(userTable === undefined ? [] : [{ ...tableOfFlags(userTable, flags), describes: 'users' }]),
    ...(itemTable === undefined ? [] : [{ ...tableOfFlags(itemTable, flags), describes: 'items' }]),
  ];
  return tables.length > 0 ? tables : undefined;
}
