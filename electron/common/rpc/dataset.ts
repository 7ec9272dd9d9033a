import { z } from 'zod';
import { attributeSchema, type DatasetRecord } from '../dataset.ts';
import { datasetFilterSchema } from '../datasets/filter.ts';
import type { DatasetPage, DatasetProfile } from '../datasets/profile.ts';
import { recordIdSchema } from '../project/record-id.ts';
import { call, job, type Calls } from './call.ts';

const subject = z.object({ datasetId: recordIdSchema });

export const datasetCalls = {
  profile: call(subject).returns<DatasetProfile>(),
  page: call(
    subject.extend({
      of: attributeSchema.shape.owner,
      start: z.int().nonnegative(),
      count: z.int().min(0).max(1000),
    }),
  ).returns<DatasetPage>(),
  /** The names of the attributes whose values name groups: by their marks, or else by their data. */
  categories: call(subject.extend({ owner: attributeSchema.shape.owner })).returns<string[]>(),
  /** Says whether an attribute's numbers name groups. Without `category`, the data decides again. */
  markCategory: call(subject.extend(attributeSchema.omit({ type: true }).shape)).returns(),
  /** Adds the derived dataset to the project. */
  filter: job(
    'Filtering',
    subject.extend({ filter: datasetFilterSchema, name: z.string().min(1).optional() }),
  ).returns<DatasetRecord>(),
  /** The corrected graph takes the old one's place, unless that has runs. */
  setDirection: job(
    'Changing the direction',
    subject.extend({ directed: z.boolean() }),
  ).returns<DatasetRecord>(),
} satisfies Calls;

export type DatasetEvents = Record<never, never>;
