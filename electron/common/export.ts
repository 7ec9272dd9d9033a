import { z } from 'zod';
import { InputError } from './errors.ts';

/** Each is also its file's ending. */
export const exportFormatSchema = z.enum([
  'xlsx',
  'csv',
  'parquet',
  'npy',
  'graphml',
  'gexf',
  'png',
  'svg',
  'html',
]);
export type ExportFormat = z.infer<typeof exportFormatSchema>;

export const formatTitles: Record<ExportFormat, string> = {
  xlsx: 'Excel',
  csv: 'CSV',
  parquet: 'Parquet',
  npy: 'NumPy',
  graphml: 'GraphML',
  gexf: 'GEXF',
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

export interface Candidate extends ExportOffer {
  subjectId?: string;
  /** For people: `run "ALS 1"`. */
  from: string;
}

function endingOf(file: string): string | undefined {
  return /[^\\/]\.(\w+)$/.exec(file)?.[1]!.toLowerCase();
}

export function exportFormatOf(file: string, what = file): ExportFormat {
  const format = exportFormatSchema.safeParse(endingOf(file));
  if (format.success) return format.data;
  const endings = exportFormatSchema.options.map((ending) => `.${ending}`).join(', ');
  throw new InputError(`The ending of ${what} chooses the format, and must be one of ${endings}.`);
}

export function tableFormatOf(file: string): 'xlsx' | 'csv' | 'parquet' {
  const ending = endingOf(file);
  if (ending === 'xlsx' || ending === 'csv' || ending === 'parquet') return ending;
  throw new InputError(`A table is written as .xlsx, .csv or .parquet, and ${file} ends in none of them.`);
}

export function pictureFormatOf(file: string): 'png' | 'svg' {
  const ending = endingOf(file);
  if (ending === 'png' || ending === 'svg') return ending;
  throw new InputError(`A picture is written as .png or .svg, and ${file} ends in neither.`);
}

/** A `.npy` file's ids are written beside it. */
export function idsFileOf(file: string): string {
  return file.replace(/\.npy$/i, '.ids.npy');
}
