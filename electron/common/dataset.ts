import { z } from 'zod';
import type { HostArray } from './arrays.ts';
import { recordIdSchema } from './record-id.ts';

const count = z.int().nonnegative();

/** The sets of ids: ratings have users and items, and a graph has vertices. */
export const domainSchema = z.enum(['users', 'items', 'vertices']);
export type Domain = z.infer<typeof domainSchema>;

export const attributeSchema = z.object({
  /** What has one value each: the rows (ratings or edges), or the ids of a domain. */
  owner: z.enum(['rows', ...domainSchema.options]),
  name: z.string(),
  type: z.enum(['text', 'number']),
});
export type AttributeRecord = z.infer<typeof attributeSchema>;

const sharedFields = {
  id: recordIdSchema,
  name: z.string(),
  createdAt: z.string(),
  /** Rows as given, with their repeats. */
  rows: count,
  hasValue: z.boolean(),
  hasTime: z.boolean(),
  attributes: z.array(attributeSchema),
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
  }),
]);
export type DatasetRecord = z.infer<typeof datasetRecordSchema>;
export type DatasetKind = DatasetRecord['kind'];

/** Texts by code: a domain's ids as the user typed them, or an attribute's values. */
export interface StringTable {
  readonly length: number;
  get(code: number): string;
  slice(start?: number, count?: number): string[];
  /** −1 when the text is not there. */
  codeOf(text: string): number;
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
  readonly value: HostArray<'float32'> | undefined;
  /** Seconds since 1970. */
  readonly time: HostArray<'float64'> | undefined;
  ids(domain: Domain): StringTable;
  attribute(owner: AttributeRecord['owner'], name: string): Attribute;
}

/** The domains of `from` and of `to`. */
export function endpointDomains(kind: DatasetKind): [Domain, Domain] {
  return kind === 'ratings' ? ['users', 'items'] : ['vertices', 'vertices'];
}
