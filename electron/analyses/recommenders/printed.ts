import type { ImplicitResult } from './evaluate/results.ts';
import { formatDecimal, formatCount, formatQuantity } from '../../common/format.ts';
import { headingOf, tableOf } from '../../common/project/result-tables.ts';
import type { RunRecord } from '../../common/run.ts';
import type { ResultTable } from '../spec.ts';
import { explicitResultSchema, implicitResultSchema, type Ranking } from './evaluate/results.ts';
import { LIST_METRICS } from './evaluate/user-figures.ts';
import { ridgeSchema } from './least-squares/parameters.ts';
import type { ModelTraits } from './traits.ts';

type Printed = (ResultTable | string)[];

const PRINTED_EPOCHS = 20;

type Training = Record<'trainRows' | 'validationRows' | 'testRows' | 'coldRows' | 'keptIteration', number> & {
  history: Record<string, unknown>[];
  testUsers?: number;
};

export function describeRepeats({ parameters, result }: RunRecord): string | undefined {
  if (!result?.repeatRows) return undefined;
  const fate = parameters.includeSeen ? 'are among the test rows' : 'are left out of the test';
  return `Repeats, of an item that the user already had, ${fate}: ${formatCount(Number(result.repeatRows))}.`;
}

export function describeSample({ result }: RunRecord): string | undefined {
  const { sample } = (result ?? {}) as Partial<ImplicitResult>;
  return (
    sample &&
    `The figures come from a sample of ${formatCount(sample.users)} users, which gives NDCG to within ${formatDecimal(sample.ndcgMargin)} (95%).`
  );
}

/** Only a λ that the run chose, since one that was given is among its parameters. */
export function describeRidge({ parameters, result }: RunRecord): string | undefined {
  const ridge = ridgeSchema.safeParse(result).data;
  if (!ridge || parameters.lambda !== undefined) return undefined;
  const { lambda, ridgeExponent, biasLambda } = ridge;
  const exponent = ridgeExponent > 0 && ridgeExponent < 1 ? `, with ν = ${ridgeExponent}` : '';
  return `λ = ${lambda} was chosen from the data${exponent}${biasLambda === undefined ? '' : ` and ${biasLambda} for the biases`}.`;
}

/** A score that happens to be whole is still a fraction. */
function fractions(row: object): Record<string, { type: 'number' }> {
  return Object.fromEntries(
    Object.keys(row)
      .slice(1)
      .map((key) => [key, { type: 'number' }]),
  );
}

/** The curve comes first, so that the final figures are what stays on the screen. */
function printedTraining(
  run: RunRecord,
  { round }: ModelTraits,
  result: Training,
  coldRule: string,
  scores: Record<string, unknown>[],
): Printed {
  const { trainRows, validationRows, testRows, coldRows, keptIteration, history, testUsers } = result;
  const facts = [
    `Trained on ${formatCount(trainRows)} ratings.`,
    validationRows > 0 && `Validated on ${formatCount(validationRows)}.`,
    testRows > 0
      ? `Tested on ${formatCount(testRows)}${testUsers ? `, of ${formatQuantity(testUsers, 'user')}` : ''}.`
      : 'None were left for a test.',
    describeSample(run),
    describeRepeats(run),
    coldRows > 0 && `Cold rows, ${coldRule}: ${formatCount(coldRows)}.`,
    keptIteration < history.length && `The model is that of ${round} ${keptIteration}.`,
    describeRidge(run),
  ];
  const stride = round === 'epoch' ? Math.ceil(history.length / PRINTED_EPOCHS) : 1;
  const measured = history
    .filter((_, at) => (at + 1) % stride === 0 || at + 1 === keptIteration || at + 1 === history.length)
    .map(({ iteration, ...figures }) => ({
      [round!]: iteration,
      ...Object.fromEntries(Object.entries(figures).filter(([, value]) => value !== null)),
    }));
  const parts = [
    ...(round ? [tableOf('history', 'History', measured)] : []),
    facts.filter(Boolean).join(' '),
  ];
  return scores.length > 0 ? [...parts, tableOf('scores', 'Scores', scores, fractions(scores[0]!))] : parts;
}

export function printedRating(run: RunRecord, traits: ModelTraits, label: string): Printed {
  const result = explicitResultSchema.parse(run.result);
  const { baselines, trainRmse, trainMae, testRmse, testMae } = result;
  const scores = baselines
    ? [
        { '': label, testRmse, testMae, trainRmse, trainMae },
        { '': 'Baseline: biases only', testRmse: baselines.biases.rmse, testMae: baselines.biases.mae },
        { '': 'Baseline: training mean', testRmse: baselines.mean.rmse, testMae: baselines.mean.mae },
      ]
    : [{ '': label, trainRmse, trainMae }];
  return printedTraining(run, traits, result, 'which are counted in the errors', scores);
}

export function printedRanking(run: RunRecord, traits: ModelTraits, label: string): Printed {
  const result = implicitResultSchema.parse(run.result);
  const row = (model: string, ranking: Ranking): Record<string, unknown> => ({
    '': model,
    ...Object.fromEntries(
      [...LIST_METRICS, 'coverage' as const].map((metric) => [
        `${headingOf(metric)}@${String(run.parameters.top)}`,
        ranking[metric],
      ]),
    ),
  });
  const scores = result.baselines
    ? [
        row(label, result),
        ...(traits.isBaseline ? [] : [row('Baseline: most popular', result.baselines.popular)]),
      ]
    : [];
  return printedTraining(run, traits, result, 'which cannot be ranked and are left out', scores);
}
