import { Option, type Command } from 'commander';
import type { Comparison } from '../../analyses/recommenders/compare/answers.ts';
import {
  ERROR_METRICS,
  LIST_METRICS,
  type UserMetric,
} from '../../analyses/recommenders/evaluate/user-figures.ts';
import { formatRange, formatSigned } from '../../analyses/recommenders/evaluate/verdict.ts';
import { InputError } from '../../common/errors.ts';
import { formatDecimal } from '../../common/format.ts';
import { headingOf } from '../../common/project/result-tables.ts';
import type { RunRecord } from '../../common/run.ts';
import { listNames } from '../../engine/api/find-records.ts';
import { setAction } from '../action.ts';
import { formatGrid, printable } from '../terminal.ts';

/** A name may hold commas itself. */
function twoNames(text: string, runs: readonly RunRecord[]): [string, string] {
  const parts = text.split(',');
  const ways = parts
    .slice(1)
    .map((_, at) => [parts.slice(0, at + 1), parts.slice(at + 1)].map((side) => side.join(',').trim()));
  const known = new Set(runs.map(({ name }) => name.toLowerCase()));
  const found =
    ways.length === 1 ? ways[0] : ways.find((way) => way.every((name) => known.has(name.toLowerCase())));
  if (found) return found as [string, string];
  throw new InputError(`--runs takes two runs, parted by a comma. The project has: ${listNames(runs)}.`);
}

function formatComparison({ metric, first, second, difference, folds = [], conclusion }: Comparison): string {
  const rows = [
    ['', headingOf(metric), '95% interval'],
    ...[first, second].map((side) => [side.runs.join(', '), formatDecimal(side.mean), formatRange(side)]),
    ...[
      ...folds.map((fold) => [fold.runs.join(' less '), fold] as const),
      ['Difference', difference] as const,
    ].map(([name, one]) => [name, formatSigned(one.mean), formatRange(one, formatSigned)]),
  ];
  return `${formatGrid(rows, [false, true, true])}\n\n${printable(conclusion)}`;
}

export function addCompareCommand(program: Command): void {
  const command = program
    .command('compare')
    .description('Tell whether one recommender really beats another on the same test rows')
    .argument('<project>', 'A .weft file')
    .requiredOption('--runs <names>', 'Two runs, as A,B. The difference is A less B')
    .addOption(
      new Option('--metric <name>', 'What to compare (default: rmse for ratings, ndcg for lists)').choices([
        ...ERROR_METRICS,
        ...LIST_METRICS,
      ]),
    )
    .option('--all-folds', 'Take in every fold or seed that both runs’ settings were run with');
  setAction(command, async (session, file) => {
    await session.openProject(file);
    const { runs, metric, allFolds } = session.flags as {
      runs: string;
      metric?: UserMetric;
      allFolds?: boolean;
    };
    const [first, second] = twoNames(runs, session.available.runs);
    const runIds: [string, string] = [
      (await session.runNamed(first)).id,
      (await session.runNamed(second)).id,
    ];
    const result = await session.api.compare.runs({ runIds, metric, allFolds });
    return { result, text: formatComparison(result) };
  });
}
