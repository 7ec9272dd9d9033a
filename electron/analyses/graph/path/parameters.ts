// What the analyses that measure distances ask for.
import { z } from 'zod';
import type { DatasetRecord } from '../../../common/dataset.ts';
import { FOLLOW_DIRECTION } from '../../../common/graphs/direction.ts';
import { parameter, type ParameterInfo } from '../../../common/parameters/descriptor.ts';
import { missingWeights } from '../solver/parameters.ts';

export const directed = parameter(z.boolean().default(false), {
  title: FOLLOW_DIRECTION,
  help: 'Takes each edge only from its source to its target. By default, it does so if the graph is directed.',
  fromData: true,
});

const meanings = ['lengths', 'strengths'] as const;

export function weightsAre(
  onlyWhen?: ParameterInfo['onlyWhen'],
): z.ZodDefault<z.ZodEnum<{ [M in (typeof meanings)[number]]: M }>> {
  return parameter(z.enum(meanings).default('lengths'), {
    title: 'Weights are',
    help: 'With lengths, a heavier edge is longer. With strengths, such as amounts or counts, it is a closer tie. By default a column of weights holds lengths, and repeated rows without one are strengths.',
    choices: { lengths: 'Lengths', strengths: 'Strengths' },
    onlyWhen: { weighted: true, ...onlyWhen },
    fromData: true,
  });
}

export interface Distances {
  directed: boolean;
  weighted: boolean;
  weightsAre: (typeof meanings)[number];
}

export function distanceDefaults(dataset: DatasetRecord): Omit<Distances, 'weighted'> {
  return { directed: dataset.directed === true, weightsAre: dataset.hasValue ? 'lengths' : 'strengths' };
}

export function missingLengths(dataset: DatasetRecord, choice: Distances): string | undefined {
  if (choice.weighted && choice.weightsAre === 'lengths' && !dataset.hasValue)
    return `${dataset.name} has no column of weights to take as lengths. Run without weights, or take its repeated rows as strengths.`;
  return missingWeights(dataset, choice);
}

export function weightWords({ weighted, weightsAre: meaning }: Distances): string | false {
  return weighted && (meaning === 'lengths' ? 'by length' : 'by strength');
}
