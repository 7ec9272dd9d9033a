import { z } from 'zod';
import { parameter, seedParameter, type Descriptor } from '../../../common/parameters/descriptor.ts';

export const SMALLEST_CLIQUE = 3;
const cliqueSize = (): z.ZodOptional<z.ZodInt> => z.int().min(SMALLEST_CLIQUE).max(100_000).optional();

/** Exact at any size, so in decimal. */
const count = z.string().regex(/^\d+$/);

export const cliques = {
  name: 'cliques',
  title: 'Cliques',
  summary: 'Count triangles and larger cliques, by size',
  datasetKind: 'graph',
  parameters: z
    .strictObject({
      maxSize: parameter(cliqueSize(), {
        title: 'Largest size',
        help: 'Counts every size from 3 up to this. Without it, every size is counted, which can take very long on a graph with large, nearly complete communities.',
      }),
      size: parameter(cliqueSize(), {
        title: 'Single size',
        help: 'Counts the cliques with exactly this many vertices, and no others.',
        advanced: true,
      }),
    })
    .refine(({ size, maxSize }) => size === undefined || maxSize === undefined, {
      error: 'Give a single size or a largest size, not both',
    }),
  /** By size. A size that was asked for is there even when its count is 0. */
  result: z.object({ counts: z.record(z.string(), count) }),
} as const satisfies Descriptor;

const motif = z.object({
  /** On vertices numbered from 0. A motif always has the same list. */
  edges: z.array(z.tuple([z.int(), z.int()])),
  name: z.string(),
  /** Induced occurrences. */
  count,
  /** The mean count in the random graphs. This and the next two are there only when those were asked for. */
  mean: z.number().optional(),
  /** The sample standard deviation. */
  deviation: z.number().optional(),
  /** (count − mean) / deviation; null when every random graph gave the same count. */
  z: z.number().nullable().optional(),
});

export const motifs = {
  name: 'motifs',
  title: 'Motif census',
  summary: 'Count every connected shape of 3, 4 or 5 vertices',
  datasetKind: 'graph',
  parameters: z.strictObject({
    size: parameter(z.int().min(3).max(5).default(4), {
      title: 'Size',
      help: 'Vertices in a motif. There are 2 motifs of three vertices, 6 of four and 21 of five.',
    }),
    randomGraphs: parameter(z.int().min(2).max(10_000).optional(), {
      title: 'Random graphs',
      help: 'Gives each motif a z-score against this many random graphs in which every vertex keeps its degree. 20 is enough for a first look.',
    }),
    seed: seedParameter,
  }),
  /** Sparsest first, zeros included. */
  result: z.object({ motifs: z.array(motif) }),
} as const satisfies Descriptor;

export const countingDescriptors: Descriptor[] = [cliques, motifs];
