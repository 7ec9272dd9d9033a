import { z } from 'zod';
import { formatQuantity } from '../../../common/format.ts';
import { parameter, seedParameter } from '../../../common/parameters/descriptor.ts';
import type { RunRecord } from '../../../common/run.ts';
import { implicitResultSchema } from '../evaluate/results.ts';
import { defineModel } from '../model-spec.ts';
import { estimateRanking } from '../split/memory.ts';
import {
  listParameters,
  mergeParameter,
  splitParameters,
  USUAL_CUTOFFS,
  withSplitRules,
} from '../split/parameters.ts';

const parameters = withSplitRules(
  z
    .strictObject({
      lists: parameter(z.string().min(1), {
        title: 'File of lists',
        help: 'A table with the columns user, item and rank, or score in place of rank. It must be made without the test rows.',
        refersTo: 'file',
      }),
      ...listParameters,
      ...splitParameters,
      merge: mergeParameter('sum'),
      seed: seedParameter,
    })
    .omit({ validationFraction: true }),
);
export type ModelParameters = z.output<typeof parameters>;

const readingSchema = z.object({
  /** Trained users with test rows, and no list. */
  usersWithoutList: z.int(),
  /** Places that hold an item which the user already has, and that hold one with no training rows. */
  seenPlaces: z.int(),
  untrainedPlaces: z.int(),
  notices: z.array(z.string()),
});
export type ListsReading = z.infer<typeof readingSchema>;

function describePlaces({ result }: RunRecord): string {
  const { seenPlaces, untrainedPlaces } = result as ListsReading;
  const facts = [
    seenPlaces &&
      `Items that the user already had were passed over in ${formatQuantity(seenPlaces, 'place')}.`,
    untrainedPlaces &&
      `Items with no training rows count as misses in ${formatQuantity(untrainedPlaces, 'place')}.`,
  ];
  return facts.filter(Boolean).join(' ');
}

export const outsideLists = defineModel({
  name: 'evaluate',
  label: 'Outside lists',
  summary: 'Score lists that were made elsewhere, as any ranking run is scored',
  question: 'best',
  order: 990,
  parameters,
  result: implicitResultSchema.extend(readingSchema.shape),
  // A file's lists may be no longer than k, and would look poor at a greater length.
  defaultsFor: (_, { top = 10 }) => ({ cutoffs: USUAL_CUTOFFS.filter((k) => k < Number(top)) }),
  title: ({ lists, top }) => `Top ${top} from ${lists.split(/[\\/]/).at(-1)!}`,
  estimate: (question) => estimateRanking(question),
  model: { task: 'ranking', isOutside: true, remark: describePlaces, code: () => import('./run.ts') },
});
