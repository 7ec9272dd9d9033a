// From what a user asks of a sweep to the parameters of its runs. It reads no data, so the count is known at once.
import type { AnalysisSpec } from '../spec.ts';
import { parseParameters, type Descriptor } from '../../common/parameters/descriptor.ts';
import { fieldsOf, fieldsThatApply, type Field } from '../../common/parameters/fields.ts';
import { InputError } from '../../common/errors.ts';
import { formatCount, formatQuantity } from '../../common/format.ts';
import { newRecordId } from '../../common/project/record-id.ts';
import type { RunRecord, SweepMark } from '../../common/run.ts';
import { drawValue, gridValues, problemOfAxis, type Axis } from './axis.ts';
import { isRepeatField } from './comparison.ts';

export type Values = Record<string, unknown>;

export interface SweepRequest {
  /** The parameters that every run shares. */
  fixed: Values;
  axes: Axis[];
  /** Draws this many settings. Without it, every combination is tried. */
  random?: { trials: number; seed: number };
  /** Runs each setting once on every fold, or with each of this many seeds. */
  repeat?: 'folds' | { seeds: number };
}

export interface SweepPlan {
  /** In the order in which to run them. */
  runs: Values[];
  settings: number;
  /** What was changed from the request, and why. */
  notices: string[];
}

const MOST_SWEEP_RUNS = 2000;
const VALIDATION_SHARE = 0.1;
/** A random search gives up after this many draws in a row that bring nothing new. */
const MOST_IDLE_DRAWS = 2000;

/** What the data on the device is built from, the costliest to change first. */
const DATA_PARAMETERS = [
  ...[
    'merge',
    'includeSeen',
    'testDataset',
    'split',
    'testFraction',
    'folds',
    'fold',
    'validationFraction',
    'seed',
  ],
  ...['confidence', 'alpha', 'top', 'factors', 'label', 'edgeLabel'],
];

function fieldNamed(descriptor: Descriptor, name: string): Field {
  const field = fieldsOf(descriptor).find((candidate) => candidate.name === name);
  if (!field) throw new InputError(`${descriptor.label} has no parameter called "${name}".`);
  return field;
}

/** A blend or a search chooses on validation rows of its own. */
export function isSweepable(spec: AnalysisSpec): boolean {
  return fieldsOf(spec).length > 0 && !spec.forRun && !spec.model?.isOutside;
}

export function hasParameter(descriptor: Descriptor, name: string): boolean {
  return Object.hasOwn(descriptor.parameters.shape, name);
}

/** Mulberry32, so that a seed draws the same settings everywhere. */
function uniformNumbers(seed: number): () => number {
  let state = seed >>> 0;
  return () => {
    state = (state + 0x6d2b79f5) >>> 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

function checkSize(runs: number): void {
  if (runs <= MOST_SWEEP_RUNS) return;
  throw new InputError(
    `That is ${formatCount(runs)} runs, and a sweep holds at most ${formatCount(MOST_SWEEP_RUNS)}.`,
  );
}

function checkCount(what: string, count: number): void {
  if (!Number.isInteger(count) || count < 1)
    throw new InputError(`The number of ${what} must be a whole number from 1.`);
  checkSize(count);
}

/** Without the parameters that have no effect, so that two runs that would do the same work look the same. */
function effective(descriptor: Descriptor, values: Values): Values {
  const applying = fieldsThatApply(fieldsOf(descriptor), values);
  const entries = applying.map((field) => [field.name, values[field.name] ?? field.default]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function settingsOf(descriptor: Descriptor, fixed: Values, { axes, random }: SweepRequest): Values[] {
  const found = new Map<string, Values>();
  const add = (values: unknown[]): void => {
    const varied = Object.fromEntries(axes.map(({ parameter }, at) => [parameter, values[at]]));
    const setting = effective(descriptor, { ...fixed, ...varied });
    found.set(JSON.stringify(setting), setting);
  };
  const fields = axes.map(({ parameter }) => fieldNamed(descriptor, parameter));
  const lists = axes.map((axis, at) => gridValues(fields[at]!, axis));
  if (random) {
    checkCount('trials', random.trials);
    if (!Number.isInteger(random.seed) || random.seed < 0 || random.seed > 0xffffffff)
      throw new InputError('The search’s seed must be a whole number from 0 to 4,294,967,295.');
    const uniform = uniformNumbers(random.seed);
    for (let idle = 0; found.size < random.trials && idle < MOST_IDLE_DRAWS;) {
      const before = found.size;
      add(axes.map((axis, at) => drawValue(fields[at]!, axis, uniform())));
      idle = found.size > before ? 0 : idle + 1;
    }
    // A bad value or end of a range is refused whether or not it was drawn.
    const [first] = found.values();
    for (const [at, { name }] of fields.entries()) {
      for (const value of lists[at]!) parseParameters(descriptor, { ...first, [name]: value });
    }
  } else {
    checkSize(lists.reduce((product, { length }) => product * length, 1));
    lists
      .reduce<unknown[][]>(
        (heads, list) => heads.flatMap((head) => list.map((value) => [...head, value])),
        [[]],
      )
      .forEach(add);
  }
  return [...found.values()];
}

function repeatsOf(setting: Values, repeat: SweepRequest['repeat']): Values[] {
  if (!repeat) return [setting];
  const [name, first, length] =
    repeat === 'folds' ? ['fold', 1, Number(setting.folds)] : ['seed', Number(setting.seed), repeat.seeds];
  return Array.from({ length }, (_, step) => ({ ...setting, [name]: (first + step) % 2 ** 32 }));
}

/** Runs that share their data stand together, and otherwise keep their order. */
function inDeviceOrder(runs: Values[], names: string[]): Values[] {
  const [name, ...rest] = names;
  if (name === undefined || runs.length < 2) return runs;
  const groups = new Map<unknown, Values[]>(runs.map((run) => [run[name], []]));
  for (const run of runs) groups.get(run[name])!.push(run);
  return [...groups.values()].flatMap((group) => inDeviceOrder(group, rest));
}

function checkRequest(descriptor: Descriptor, { fixed, axes, random, repeat }: SweepRequest): void {
  const varied = axes.map(({ parameter }) => parameter);
  for (const name of Object.keys(fixed)) fieldNamed(descriptor, name);
  for (const [at, axis] of axes.entries()) {
    const field = fieldNamed(descriptor, axis.parameter);
    if (varied.indexOf(field.name) < at) throw new InputError(`${field.title} is varied twice.`);
    const problem = problemOfAxis(field, axis);
    if (problem) throw new InputError(`${field.title} ${problem}.`);
    if (field.name === 'validationFraction' && gridValues(field, axis).includes(0))
      throw new InputError('A sweep chooses by the validation part, so its share cannot be 0.');
  }
  if (axes.length === 0 && (random || !repeat)) throw new InputError('Choose a parameter to vary.');
  if (!repeat) return;
  const repeated = repeat === 'folds' ? 'fold' : 'seed';
  if (!hasParameter(descriptor, repeated))
    throw new InputError(`${descriptor.label} has no ${repeated}s to repeat over.`);
  const clash = (repeat === 'folds' ? ['fold', 'split', 'testDataset'] : ['seed']).find((name) =>
    varied.includes(name),
  );
  if (clash)
    throw new InputError(
      `${fieldNamed(descriptor, clash).title} cannot vary in a sweep that repeats over ${repeated}s.`,
    );
  if (repeat !== 'folds') checkCount('seeds', repeat.seeds);
  else if (fixed.testDataset !== undefined)
    throw new InputError('A test dataset leaves no folds to repeat over.');
}

/** Throws an InputError if the request, or any one of its runs, makes no sense. */
export function planSweep(descriptor: Descriptor, request: SweepRequest): SweepPlan {
  checkRequest(descriptor, request);
  const { axes, random, repeat } = request;
  const fixed = { ...request.fixed, ...(repeat === 'folds' && { split: 'folds', fold: 1 }) } as Values;
  const notices: string[] = [];
  const tunes =
    axes.some(({ parameter }) => !isRepeatField(fieldNamed(descriptor, parameter))) &&
    hasParameter(descriptor, 'validationFraction');
  const hasShare =
    axes.some(({ parameter }) => parameter === 'validationFraction') || (fixed.validationFraction ?? 0) !== 0;
  if (tunes && !hasShare) {
    fixed.validationFraction = VALIDATION_SHARE;
    notices.push(
      `${100 * VALIDATION_SHARE}% of the training rows are set aside to choose the best setting, so the test rows play no part in that.`,
    );
  }

  const settings = settingsOf(descriptor, fixed, request);
  for (const setting of settings) parseParameters(descriptor, setting);
  for (const { parameter } of axes) {
    if (settings.some((setting) => parameter in setting)) continue;
    const { title, onlyWhen = {} } = fieldNamed(descriptor, parameter);
    const causes = Object.keys(onlyWhen).map((name) => `“${fieldNamed(descriptor, name).title}”`);
    throw new InputError(`${title} has no effect with this ${causes.join(' and ')}, so it cannot be varied.`);
  }
  if (random && settings.length < random.trials)
    notices.push(`Only ${formatCount(settings.length)} different settings could be drawn from these values.`);

  checkSize(settings.reduce((sum, setting) => sum + repeatsOf(setting, repeat).length, 0));
  const runs = settings.flatMap((setting) => repeatsOf(setting, repeat));
  return { runs: inDeviceOrder(runs, DATA_PARAMETERS), settings: settings.length, notices };
}

/** "12 runs: 4 settings × 3 folds". */
export function describePlan({ runs, settings }: SweepPlan, { repeat }: SweepRequest): string {
  const total = formatQuantity(runs.length, 'run');
  if (!repeat) return total;
  const isEven = runs.every(({ folds }) => folds === runs[0]!.folds) || repeat !== 'folds';
  const each = isEven
    ? formatQuantity(runs.length / settings, repeat === 'folds' ? 'fold' : 'seed')
    : 'their folds';
  return `${total}: ${formatQuantity(settings, 'setting')} × ${each}`;
}

/** What the runs of a new sweep remember it by. */
export function newSweepMark(runs: readonly RunRecord[]): SweepMark {
  const taken = new Set(runs.flatMap(({ sweep }) => sweep?.name ?? []));
  let number = taken.size + 1;
  while (taken.has(`Sweep ${number}`)) number++;
  return { id: newRecordId(), name: `Sweep ${number}` };
}
