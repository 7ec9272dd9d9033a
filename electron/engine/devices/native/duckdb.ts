// DuckDB, which the addon calls by itself (native/core/parquet).
import path from 'node:path';
import type { Resource } from '../../../common/backend/handles.ts';
import { requireNative } from '../../../system/package-root.ts';
import { callAddon } from './addon.ts';

export interface Query {
  sql: string;
  parameters: string[];
}

export function openDuckDb(): Resource {
  // This brings in the library for this platform. It is large, and only Parquet needs it.
  requireNative('@duckdb/node-bindings');
  return callAddon<Resource>('openDuckDb', undefined);
}

/** DuckDB takes a path to read as a pattern. */
export function pathPattern(file: string): string {
  return path.resolve(file).replace(/[[*?]/g, '[$&]');
}

/** The rows of a short answer. A cell that is no VARCHAR is empty. */
export function askDuckDb(database: Resource, query: Query): string[][] {
  return callAddon<string[][]>('askDuckDb', undefined, { database, ...query });
}
