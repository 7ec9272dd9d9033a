import type { ImplicitResult } from './evaluate/results.ts';
import { formatDecimal, formatCount, formatQuantity } from '../../common/format.ts';
import { tableOf } from '../../common/project/result-tables.ts';
import type { RunRecord } from '../../common/run.ts';
import type { ResultTable } from '../spec.ts';
import { explicitResultSchema, implicitResultSchema } from './evaluate/results.ts';
import { describeGain, testTables } from './evaluate/tables.ts';
import { ridgeSchema } from './least-squares/parameters.ts';
import type { ModelTraits } from './traits.ts';

type Printed = (ResultTable | string)[];

const PRINTED_EPOCHS = 20;

type Training = Record<'trainRows' | 'validationRows' | 'testRows' | 'coldRows' | 'keptIteration', number> & {
  history: Record<string, unknown>[];
  testUsers?: number;
};

function describeRepeats({ parameters, result }: RunRecord): string | undefined {
  if (!result?.repeatRows || 'trainRmse' in result) return undefined;
  const fate = parameters.includeSeen ? 'are among the test rows' : 'are left out of the test';
  return `Repeats, of an item that the user already had, ${fate}: ${formatCount(Number(result.repeatRows))}.`;
}

function describeUnchosen({ result }: RunRecord): string | undefined {
  if (!result?.unchosenPairs) return undefined;
  return `Pairs whose values come to 0 or less, as after a return, are left out: ${formatCount(Number(result.unchosenPairs))}.`;
}

function describeSample({ result }: RunRecord): string | undefined {
  const { sample } = (result ?? {}) as Partial<ImplicitResult>;
  return (
    sample &&
    `The figures come from a sample of ${formatCount(sample.users)} users, which gives NDCG to within ${formatDecimal(sample.ndcgMargin)} (95%).`
  );
}

/** Only a λ that the run chose, since one that was given is among its parameters. */
function describeRidge({ parameters, result }: RunRecord): string | undefined {
  const ridge = ridgeSchema.safeParse(result).data;
  if (!ridge || parameters.lambda !== undefined) return undefined;
  const { lambda, ridgeExponent, biasLambda } = ridge;
  const exponent = ridgeExponent > 0 && ridgeExponent < 1 ? `, with ν = ${ridgeExponent}` : '';
  return `λ = ${lambda} was chosen from the data${exponent}${biasLambda === undefined ? '' : ` and ${biasLambda} for the biases`}.`;
}

/** What the run sampled, left out and chose. */
export function remarksOf(run: RunRecord, traits: Partial<ModelTraits>): string {
  const remarks = [describeSample, describeRepeats, describeUnchosen, describeRidge].map((say) => say(run));
  return [...remarks, run.result && traits.remark?.(run)].filter(Boolean).join(' ');
}

/** The curve comes first, so that the final figures are what stays on the screen. */
function printedTraining(
  run: RunRecord,
  traits: ModelTraits,
  result: Training,
  coldRule: string,
  label: string,
  fit?: string,
): Printed {
  const { round } = traits;
  const { trainRows, validationRows, testRows, coldRows, keptIteration, history, testUsers } = result;
  const facts = [
    `${traits.isOutside ? 'The training data has' : 'Trained on'} ${formatQuantity(trainRows, traits.task === 'rating' ? 'rating' : 'pair')}.`,
    validationRows > 0 && `Validated on ${formatCount(validationRows)}.`,
    testRows > 0
      ? `Tested on ${formatCount(testRows)}${testUsers ? `, of ${formatQuantity(testUsers, 'user')}` : ''}.`
      : 'None were left for a test.',
    coldRows > 0 && `Cold rows, ${coldRule}: ${formatCount(coldRows)}.`,
    keptIteration < history.length && `The model is that of ${round} ${keptIteration}.`,
    remarksOf(run, traits),
    fit,
  ];
  const stride = round === 'epoch' ? Math.ceil(history.length / PRINTED_EPOCHS) : 1;
  const measured = history
    .filter((_, at) => (at + 1) % stride === 0 || at + 1 === keptIteration || at + 1 === history.length)
    .map(({ iteration, ...figures }) => ({
      [round!]: iteration,
      ...Object.fromEntries(Object.entries(figures).filter(([, value]) => value !== null)),
    }));
  const names = { own: label, baseline: (title: string) => `Baseline: ${title.toLowerCase()}` };
  return [
    ...(round ? [tableOf('history', 'History', measured)] : []),
    facts.filter(Boolean).join(' '),
    ...testTables(run, traits, names).reverse(),
    describeGain(run, traits) ?? '',
  ];
}

export function printedRating(run: RunRecord, traits: ModelTraits, label: string): Printed {
  const result = explicitResultSchema.parse(run.result);
  const fit = `Train RMSE is ${formatDecimal(result.trainRmse)}, and MAE ${formatDecimal(result.trainMae)}.`;
  return printedTraining(run, traits, result, 'which are counted in the errors', label, fit);
}

export function printedRanking(run: RunRecord, traits: ModelTraits, label: string): Printed {
  return printedTraining(run, traits, implicitResultSchema.parse(run.result), 'of a new user or item', label);
}
