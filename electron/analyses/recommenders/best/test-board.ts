// Lists made elsewhere have no validation figure, so they and a project's other runs meet the winner on the test rows.
import type { RunRecord } from '../../../common/run.ts';
import { titleOf } from '../../results.ts';
import type { Standing as Compared } from '../compare/answers.ts';
import { isError } from '../evaluate/user-figures.ts';
import type { Standing } from './results.ts';

/** The best first. `isLeader` marks `run`, which the differences are from. Empty if no other was tested alike. */
export function testBoard(run: RunRecord, compared: Compared[], runs: readonly RunRecord[]): Standing[] {
  const others = compared.flatMap(({ runId, comparison }) => {
    const other = runs.find(({ id }) => id === runId);
    return other && comparison ? { other, ...comparison } : [];
  });
  if (others.length === 0) return [];
  const { metric, second, difference } = others[0]!;
  const own = { other: run, first: second, difference: { ...difference, mean: 0, low: 0, high: 0 } };
  return [own, ...others]
    .map(({ other, first: { mean, low, high }, difference: gap }): Standing => ({
      name: other.name,
      detail: titleOf(other),
      figure: { mean, low, high },
      difference: gap,
      isLeader: other === run,
      seconds: other.seconds?.compute ?? 0,
      tries: 0,
      status: 'settled',
    }))
    .sort((a, b) => (isError(metric) ? 1 : -1) * (a.difference.mean - b.difference.mean));
}
