import { countEstimateSchema, formatRoughly, type CountEstimate } from '../../../common/count-estimate.ts';
import { formatCount } from '../../../common/format.ts';
import type { RunRecord } from '../../../common/run.ts';

type Reached = Pick<RunRecord, 'result' | 'history'>;

/** The result's, or for a run that has none, the narrowest so far. */
export function estimateOf({ result, history }: Reached): CountEstimate | undefined {
  return countEstimateSchema.safeParse(result ?? history.at(-1)).data;
}

/** The exact counts if there are any, and else the estimate, which never passes for one. */
export function countFigures(run: Reached): { label: string; value: string }[] {
  const { subgraphs, embeddings } = (run.result ?? {}) as Record<string, string | undefined>;
  if (subgraphs && embeddings) {
    return [
      { label: 'Subgraphs', value: formatCount(subgraphs) },
      { label: 'Embeddings', value: formatCount(embeddings) },
    ];
  }
  const found = estimateOf(run);
  if (!found) return [];
  return [
    { label: 'Subgraphs, estimated', value: `about ${formatRoughly(found.estimate)}` },
    { label: '95% interval', value: `${formatRoughly(found.low)} to ${formatRoughly(found.high)}` },
  ];
}
