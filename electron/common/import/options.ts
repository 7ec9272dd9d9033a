import { z } from 'zod';
import { InputError } from '../errors.ts';

/** A column's name, or its position from 1. Text that names no column is tried as a position. */
export const columnSchema = z.union([z.string().min(1), z.int().positive()]);
export type Column = z.infer<typeof columnSchema>;

/** Those on offer besides UTF-8, with what they are for. Any that the web knows can be named. */
export const encodings: Record<string, string> = {
  'windows-1252': 'Western European',
  'utf-16le': 'Unicode text from Windows',
  'utf-16be': 'Big-endian Unicode',
  'windows-1250': 'Central European',
  'windows-1251': 'Cyrillic',
  'windows-1253': 'Greek',
  'windows-1255': 'Hebrew',
  'windows-1256': 'Arabic',
  gb18030: 'Simplified Chinese',
  big5: 'Traditional Chinese',
  shift_jis: 'Japanese',
  'euc-kr': 'Korean',
};

/** How to cut one file into rows and columns. Whatever is left out is guessed. */
export const readingOptionsSchema = z.object({
  format: z.string().optional().describe('The format, when its content is not to decide'),
  encoding: z
    .string()
    .optional()
    .describe('The encoding of text that is not UTF-8, such as windows-1252 or utf-16le'),
  separator: z
    .string()
    .min(1)
    .max(8)
    .optional()
    .describe('Any text, or "tab", or "space" for runs of spaces'),
  header: z.boolean().optional().describe('Whether a row names the columns'),
  skipLines: z.int().nonnegative().optional().describe('Lines to pass over at the top'),
  quotes: z.boolean().optional().describe('Whether double quotes enclose fields'),
  comments: z.boolean().optional().describe('Whether a line that begins with # or % is a comment'),
  sheet: z.string().optional().describe('The sheet of a workbook, by name or position'),
  member: z.string().optional().describe('The file to read from a zip archive'),
});
export type ReadingOptions = z.infer<typeof readingOptionsSchema>;

/** A table with one row for each user, item or vertex. */
export const sideTableSchema = readingOptionsSchema.extend({
  file: z.string().min(1),
  describes: z.enum(['users', 'items', 'vertices']).optional(),
  key: columnSchema.optional().describe('The column of ids'),
  name: columnSchema.nullable().optional().describe('The column of display names'),
  addsIds: z
    .boolean()
    .optional()
    .describe('Keeps its ids that the data lacks, such as items that nobody has rated yet'),
});
export type SideTable = z.infer<typeof sideTableSchema>;

/** An attribute is given by its name, or as `items.name` where the users have one like it. */
export const attributeChoicesSchema = z.object({
  namesFrom: z
    .array(z.string().min(1))
    .optional()
    .describe('The attributes or columns that give the names to show'),
  categories: z
    .array(z.string().min(1))
    .optional()
    .describe('The attributes whose numbers name groups, and are no amounts'),
});
export type AttributeChoices = z.infer<typeof attributeChoicesSchema>;

/** What can be added to a dataset after its import. */
export const attributeEditsSchema = attributeChoicesSchema.extend({
  sideTables: z.array(sideTableSchema.omit({ addsIds: true })).optional(),
  showIds: z
    .array(z.enum(['users', 'items', 'vertices']))
    .optional()
    .describe('Which of users, items and vertices to show by id again'),
  remove: z.array(z.string().min(1)).optional().describe('The attributes to remove, before any is added'),
});
export type AttributeEdits = z.infer<typeof attributeEditsSchema>;

export const tableLayouts = ['rows', 'lists', 'matrix'] as const;
export type TableLayout = (typeof tableLayouts)[number];

export const importOptionsSchema = readingOptionsSchema.extend({
  kind: z.enum(['ratings', 'graph']).optional(),
  name: z.string().min(1).optional().describe("The dataset's name"),
  layout: z
    .enum(tableLayouts)
    .optional()
    .describe('Whether a line holds one pair, a list of ids, or a row of a matrix'),
  rowIds: z
    .boolean()
    .optional()
    .describe('Whether each list, or each row of a matrix, begins with its own id'),
  user: columnSchema.optional(),
  item: columnSchema.optional(),
  source: columnSchema.optional(),
  target: columnSchema.optional(),
  value: columnSchema.nullable().optional().describe('The column of ratings or weights; null for none'),
  unrated: z
    .number()
    .nullable()
    .optional()
    .describe('A value that means "not rated", such as -1; null for none'),
  time: columnSchema.nullable().optional().describe('The column of times; null for none'),
  attributes: z.array(columnSchema).optional().describe('The other columns to keep'),
  decimal: z.enum(['point', 'comma']).optional().describe('The decimal mark, which settles 1.234 and 1,234'),
  dateOrder: z.enum(['dmy', 'mdy', 'ymd']).optional().describe('The order that settles 01/02/2024'),
  directed: z.boolean().optional().describe('Whether edges have a direction, whatever the file says'),
  graph: z.string().optional().describe('Which graph of a file that holds several, from 1, or "all"'),
  label: z.string().optional().describe('The attribute that labels the vertices'),
  ...attributeChoicesSchema.shape,
  nodes: sideTableSchema.optional().describe('A node table: its ids are vertices even if no edge joins them'),
  sideTables: z.array(sideTableSchema).optional().describe('Names and attributes for the ids in the data'),
});
export type ImportOptions = z.infer<typeof importOptionsSchema>;

/** What only the user can settle. Each choice is a value of `option`. */
export interface ImportQuestion {
  /** Why the file is ambiguous. */
  message: string;
  option: keyof ImportOptions | keyof SideTable;
  choices: { label: string; value: string | number | boolean | null }[];
  /** The node table, or a position in `sideTables`, when the question is not about the main file. */
  table?: 'nodes' | number;
}

export class AmbiguousInput extends InputError {
  readonly question: ImportQuestion;

  constructor(question: ImportQuestion) {
    super(question.message);
    this.question = question;
  }
}

/** For a `catch` in a task: an error would lose its question between threads. */
export function asQuestion(error: unknown): { question: ImportQuestion } {
  if (error instanceof AmbiguousInput) return { question: error.question };
  throw error;
}
