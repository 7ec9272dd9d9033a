import { z } from 'zod';

/** Each is also its file's ending. */
export const exportFormatSchema = z.enum(['xlsx', 'csv', 'parquet', 'npy', 'graphml', 'png', 'svg', 'html']);
export type ExportFormat = z.infer<typeof exportFormatSchema>;

export const formatTitles: Record<ExportFormat, string> = {
  xlsx: 'Excel',
  csv: 'CSV',
  parquet: 'Parquet',
  npy: 'NumPy',
  graphml: 'GraphML',
  png: 'PNG',
  svg: 'SVG',
  html: 'HTML',
};

/** One thing that a dataset, a run or the whole project can be exported as. */
export interface ExportOffer {
  /** What `weft export --what` calls it. */
  name: string;
  title: string;
  /** The first is the one to offer first. */
  formats: ExportFormat[];
}
