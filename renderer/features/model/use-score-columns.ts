import { computed, type ComputedRef } from 'vue';
import type { RunRecord } from '../../../electron/common/run.ts';
import type { Column } from '../../components/PagedTable.vue';
import { formatScore, formatValue, isImplicit } from './describe.ts';
import { useOverview } from './use-overview.ts';

interface Scored {
  score: number;
}

/**
 * A model's score can pass the ends of the rating scale, and nobody can give such a rating. The prediction then stops
 * at the end, and the score, which still sets the order, stands beside it with a `note`.
 */
export function useScoreColumns(
  run: RunRecord,
  rows: () => Scored[],
): ComputedRef<{ columns: Column<Scored>[]; note?: string }> {
  const exact: Column<Scored> = { title: 'Score', text: ({ score }) => formatScore(score), numeric: true };
  if (isImplicit(run)) return computed(() => ({ columns: [exact] }));

  const { answer: overview } = useOverview(() => run.id);
  return computed(() => {
    const { least = -Infinity, most = Infinity } = overview.value?.scale ?? {};
    const rating = ({ score }: Scored): number => Math.min(most, Math.max(least, score));
    const predicted = { ...exact, title: 'Predicted', text: (row: Scored) => formatScore(rating(row)) };
    if (rows().every((row) => rating(row) === row.score)) return { columns: [predicted] };
    const scale = `${formatValue(least)} to ${formatValue(most)}`;
    return { columns: [predicted, exact], note: `A prediction is the model’s score, kept within ${scale}.` };
  });
}
