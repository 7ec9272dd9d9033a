import { matchQuerySchema, type MatchQuery } from '../../../electron/analyses/mining/match/spec.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { useRuns } from '../../stores/runs.ts';

/** Undefined for a pattern that this version cannot read. */
export function queryOf({ parameters }: RunRecord): MatchQuery | undefined {
  return matchQuerySchema.safeParse(parameters).data;
}

/** Starts a count, and shows it. */
export async function countMatches(datasetId: string, query: MatchQuery): Promise<void> {
  const [id] = await useRuns().start(datasetId, 'match', [query]);
  useNavigation().show({ kind: 'run', id: id! });
}

/** Shows matches without counting them all, with a way back to where the user was. */
export function listMatches(datasetId: string, query: MatchQuery, total?: string): void {
  const navigation = useNavigation();
  const props = { datasetId, query, total, back: navigation.view };
  navigation.show({ kind: 'page', id: 'matches', datasetId, runId: navigation.run?.id, props });
}
