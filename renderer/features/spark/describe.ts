import type { DatasetKind } from '../../../electron/common/dataset.ts';

/** By the location's field. */
export const columnTitles: Record<DatasetKind, Record<string, string>> = {
  ratings: { from: 'User column', to: 'Item column', value: 'Value column' },
  graph: { from: 'Source column', to: 'Target column' },
};

export const separatorTitles: Record<string, string> = {
  ',': 'Comma',
  '\t': 'Tab',
  ';': 'Semicolon',
  '|': 'Bar',
  ' ': 'Spaces',
};
