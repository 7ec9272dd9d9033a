// What a run records of its communities, and how that reads.
import { z } from 'zod';
import { formatScore } from '../../../common/format.ts';

const mark = z.object({
  attribute: z.string(),
  /** With a value, the next two are the shares of vertices that have it. Without, they are the attribute's means. */
  value: z.string().optional(),
  inside: z.number(),
  overall: z.number(),
});
export type Mark = z.infer<typeof mark>;

export const community = z.object({
  /** From 1, the largest first. */
  community: z.int(),
  vertices: z.int(),
  /** Between its members. */
  edges: z.int(),
  /** The share of the pairs of its members that are joined. */
  density: z.number(),
  /** The share of its members' edge ends, or of their weight, that stays within it. */
  inside: z.number(),
  /** Those with the most edges, or weight, within it. */
  leaders: z.array(z.object({ id: z.string(), name: z.string().optional() })),
  marks: z.array(mark),
});
export type Community = z.infer<typeof community>;

export const tie = z.object({
  from: z.int(),
  to: z.int(),
  edges: z.int(),
  /** Of a weighted run. */
  weight: z.number().optional(),
  /** Over what the two would have if every vertex kept its degree and edges fell at random. */
  ratio: z.number(),
});
export type Tie = z.infer<typeof tie>;

export function formatWholePercent(share: number): string {
  return share > 0 && share < 0.005 ? '<1%' : `${Math.round(100 * share)}%`;
}

export function formatRatio(ratio: number): string {
  return `${Number(ratio.toPrecision(2))}×`;
}

export function describeMark({ attribute, value, inside, overall }: Mark): string {
  if (value !== undefined)
    return `${attribute} ${value}: ${formatWholePercent(inside)} (all: ${formatWholePercent(overall)})`;
  const brief = (mean: number): number => Number(formatScore(mean));
  return `mean ${attribute}: ${brief(inside)} (all: ${brief(overall)})`;
}

export function briefMark({ attribute, value, inside, overall }: Mark): string {
  return value === undefined ? `${inside > overall ? 'high' : 'low'} ${attribute}` : `${attribute} ${value}`;
}

export function leaderNames({ leaders }: Community, count = leaders.length): string {
  return leaders
    .slice(0, count)
    .map(({ id, name }) => name ?? id)
    .join(', ');
}
