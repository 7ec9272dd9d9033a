import { z } from 'zod';
import type { HostArray } from './arrays.ts';
import { datasetFilterSchema } from './datasets/filter.ts';
import { importReportSchema } from './import/report.ts';
import { recordIdSchema } from './project/record-id.ts';
import { listSettingsSchema } from './datasets/list-settings.ts';
import { pictureSchema } from './pictures/picture.ts';
import { wordsSchema } from './datasets/words.ts';
import { locationSchema } from './spark/location.ts';

const count = z.int().nonnegative();

/** The sets of ids: ratings have users and items, and a graph has vertices. */
const domainSchema = z.enum(['users', 'items', 'vertices']);
export type Domain = z.infer<typeof domainSchema>;

export const attributeSchema = z.object({
  /** What has one value each: the rows (ratings or edges), or the ids of a domain. */
  owner: z.enum(['rows', ...domainSchema.options]),
  name: z.string(),
  type: z.enum(['text', 'number']),
  /** The user's word on whether its numbers name groups. Without it, `isCategory` goes by the data. */
  category: z.boolean().optional(),
  /** The number of its files, where that is not its place in the list. */
  file: count.optional(),
});
export type AttributeRecord = z.infer<typeof attributeSchema>;

const originSchema = z.discriminatedUnion('type', [
  /** `file` is a name without its folder, so that a shared project tells nothing of its author's disk. */
  z.object({ type: z.literal('file'), file: z.string(), format: z.string(), bytes: count }),
  z.object({
    type: z.literal('filter'),
    parentName: z.string(),
    parentRows: count,
    filter: datasetFilterSchema,
  }),
  /** A graph made from ratings, a model or another graph. `how` is for people to read. */
  z.object({ type: z.literal('derived'), parentName: z.string(), how: z.string() }),
]);

const sharedFields = {
  id: recordIdSchema,
  name: z.string(),
  createdAt: z.string(),
  /** Rows as given, with their repeats. */
  rows: count,
  hasValue: z.boolean(),
  /** Some value does not survive as a float32, so all are also kept as float64. */
  hasExactValue: z.boolean().optional(),
  hasTime: z.boolean(),
  /** The times are steps, years or the like, and not seconds since 1970. */
  plainTimes: z.boolean().optional(),
  /** What a graph's file called these two columns. */
  headings: z.object({ value: z.string().optional(), time: z.string().optional() }).optional(),
  attributes: z.array(attributeSchema),
  origin: originSchema.optional(),
  /** Where Spark finds the rows. Such a dataset has none of its own, and a summary of zeros. */
  location: locationSchema.optional(),
  report: importReportSchema.optional(),
  /** The text attribute that holds each domain's display names. */
  nameAttributes: z.partialRecord(domainSchema, z.string()).optional(),
  /**
   * True when analyses follow a graph's arcs by default, and false when each edge stands for both arcs.
   * Absent when nothing tells: the rows are then arcs only for what asks for direction.
   */
  directed: z.boolean().optional(),
  /** What settled `directed`. */
  directionFrom: z.enum(['user', 'file', 'header', 'pairs']).optional(),
  /** The vertex attribute that patterns take as the label, unless the user chooses another. */
  labelAttribute: z.string().optional(),
  /** What its rows, users and items are called. Without it, rows with values are ratings. */
  words: wordsSchema.optional(),
  /** How long its models' lists are in the window and in exports, and which items they may hold. */
  lists: listSettingsSchema.optional(),
  /** The pictures of a graph that the user added to the report. */
  pictures: z.array(pictureSchema).optional(),
};

/** A summary holds the sizes after the default merge. */
export const datasetRecordSchema = z.discriminatedUnion('kind', [
  z.object({
    ...sharedFields,
    kind: z.literal('ratings'),
    summary: z.object({ users: count, items: count, ratings: count, mean: z.number().nullable() }),
  }),
  z.object({
    ...sharedFields,
    kind: z.literal('graph'),
    summary: z.object({ vertices: count, edges: count, selfLoops: count, merged: count }),
    /** Without repeats: the arcs between two vertices, and the self-loops. Format 1 did not count them. */
    arcs: z.object({ distinct: count, loops: count }).optional(),
  }),
]);
export type DatasetRecord = z.infer<typeof datasetRecordSchema>;
export type GraphRecord = DatasetRecord & { kind: 'graph' };
export type DatasetKind = DatasetRecord['kind'];

/** Texts by code: a domain's ids as the user typed them, or an attribute's values. */
export interface StringTable {
  readonly length: number;
  get(code: number): string;
  slice(start?: number, count?: number): string[];
  /** −1 when the text is not there. */
  codeOf(text: string): number;
  /** Where it is stored as UTF-8, with the start of each text and the end of the last. */
  readonly stored?: { offsets: HostArray<'int64'>; bytes: HostArray<'uint8'> };
}

/** A missing value is the code −1, or NaN. */
export type Attribute =
  | { type: 'text'; codes: HostArray<'int32'>; texts: StringTable }
  | { type: 'number'; values: HostArray<'float64'> };

/** An immutable table of rows, kept as they were given. */
export interface Dataset {
  readonly record: DatasetRecord;
  /** Each row's user, or its edge's source, as a code. */
  readonly from: HostArray<'int32'>;
  /** Each row's item, or its edge's target. */
  readonly to: HostArray<'int32'>;
  /** Rounded, for computing with. */
  readonly value: HostArray<'float32'> | undefined;
  /** For showing, filtering and exporting. A float32 stands for its shortest decimal. */
  readonly givenValue: HostArray<'float32' | 'float64'> | undefined;
  /** Seconds since 1970 unless the record has `plainTimes`; NaN where a row has none. */
  readonly time: HostArray<'float64'> | undefined;
  ids(domain: Domain): StringTable;
  attribute(owner: AttributeRecord['owner'], name: string): Attribute;
}

/** The domains of `from` and of `to`. */
export function endpointDomains(kind: DatasetKind): [Domain, Domain] {
  return kind === 'ratings' ? ['users', 'items'] : ['vertices', 'vertices'];
}

/** How many ids it has of a domain. */
export function countOf({ summary }: DatasetRecord, domain: Domain): number {
  return (summary as Partial<Record<Domain, number>>)[domain] ?? 0;
}

/** How a dataset was read, which holds for any part of it too. */
export function readingOf(
  record: DatasetRecord,
): Partial<
  Pick<
    DatasetRecord,
    'nameAttributes' | 'labelAttribute' | 'directed' | 'directionFrom' | 'plainTimes' | 'words' | 'headings'
  >
> {
  const { nameAttributes, labelAttribute, directed, directionFrom, plainTimes, words, headings } = record;
  return { nameAttributes, labelAttribute, directed, directionFrom, plainTimes, words, headings };
}
