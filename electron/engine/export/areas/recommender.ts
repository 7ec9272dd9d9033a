import type { RunTables } from '../run-tables.ts';

export const recommenderTables: RunTables = () => [];
