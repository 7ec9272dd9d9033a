import { z } from 'zod';
import { parameter, seedParameter } from '../../../common/parameters/descriptor.ts';
import { parseFanOut } from './fan-out.ts';

export const aggregators = ['sum', 'mean', 'max', 'attention'] as const;
export type Aggregator = (typeof aggregators)[number];

type Defaulted<Schema extends z.ZodType = z.ZodNumber> = z.ZodDefault<Schema>;

export function size(
  units: number,
  most: number,
  title: string,
  help: string,
  advanced?: boolean,
): Defaulted {
  return parameter(z.int().min(1).max(most).default(units), { title, help, advanced });
}

export function pace(learningRate: number, epochs: number): Record<'learningRate' | 'epochs', Defaulted> {
  return {
    learningRate: parameter(z.number().positive().max(10).default(learningRate), {
      title: 'Learning rate',
      help: 'The size of Adam’s steps. Lower it if the curves are jagged, and raise it if they fall slowly.',
    }),
    epochs: size(epochs, 10_000, 'Epochs', 'The most passes over the training rows.'),
  };
}

export const batches = parameter(z.enum(['full', 'sampled']).default('full'), {
  title: 'Train on',
  help: 'The full graph is the faster while it fits in memory. A mini-batch reads only a sample of the edges around its own rows.',
  choices: { full: 'The full graph', sampled: 'Sampled mini-batches' },
});

export function fanOut(edges: string, help: string): Defaulted<z.ZodString> {
  const text = z
    .string()
    .refine(parseFanOut, 'must be numbers above 0 or "all", such as 10,5 or 2/2/4/8/8,all');
  return parameter(text.default(edges), { title: 'Fan-out', help, onlyWhen: { batches: 'sampled' } });
}

export const stepParameters = {
  batchSize: parameter(
    z
      .int()
      .min(1)
      .max(1 << 24)
      .optional(),
    {
      title: 'Batch size',
      help: 'Rows predicted in one step, which the graph lacks for that step. By default a fifth of them, up to 131,072 on the full graph and 4,096 in a mini-batch.',
      advanced: true,
    },
  ),
  averaging: size(
    200,
    100_000,
    'Averaged steps',
    'The model is a running average of the weights over about this many steps. With 1 it is the last step’s.',
    true,
  ),
  seed: seedParameter,
};

export const epochFields = { stepsPerEpoch: z.int() };
