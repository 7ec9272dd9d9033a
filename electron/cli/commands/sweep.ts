import { Option, type Command } from 'commander';
import { flagOf, flagWords, shellQuote } from '../../common/command-line.ts';
import { als } from '../../analyses/recommenders/models/als/spec.ts';
import { implicitAls } from '../../analyses/recommenders/models/implicit-als/spec.ts';
import type { Descriptor } from '../../common/parameters/descriptor.ts';
import { fieldsOf } from '../../common/parameters/fields.ts';
import { specs } from '../../analyses/specs.ts';
import { InputError, WeftError } from '../../common/errors.ts';
import { readAxis, type Axis } from '../../analyses/experiments/axis.ts';
import { describePlan, isSweepable, planSweep, type SweepRequest } from '../../analyses/experiments/sweep.ts';
import { leakWarning } from '../../analyses/recommenders/evaluate/warnings.ts';
import type { RunRecord } from '../../common/run.ts';
import { setAction } from '../action.ts';
import { extrasOf } from './analysis.ts';
import { addDataOptions, loadData } from '../data.ts';
import { addOptions, pick, repeatedOption, countOption, type Flags } from '../flag-values.ts';
import {
  addParameterOptions,
  checkParameters,
  givenParameters,
  resolveParameters,
  lookUp,
  idsIn,
  type Lookup,
} from '../parameter-flags.ts';
import type { CliSession } from '../session.ts';
import type { SweepInWords, SweepSummary } from '../../analyses/experiments/summary.ts';
import { formatGrid, printable } from '../terminal.ts';

const VARY_HELP =
  'A parameter and its values, such as factors=8,16,32 or lambda=0.01..1:5:log (FROM..TO[:STEPS][:log]); may be repeated';

/** The analysis decides which flags the command has, so it is found before the words are parsed. */
function analysisAmong(words: string[]): Descriptor {
  const parts = words.flatMap((word) => (word.startsWith('--analysis=') ? word.split('=') : word));
  const named = parts.includes('--analysis') && parts[parts.lastIndexOf('--analysis') + 1];
  return specs.find(({ name }) => name === named) ?? (parts.includes('--implicit') ? implicitAls : als);
}

function axisOf(descriptor: Descriptor, text: string): Axis {
  const [, name, values] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new InputError(`--vary takes NAME=VALUES, and was given "${text}".`);
  const fields = fieldsOf(descriptor);
  const field = fields.find((candidate) => flagOf(candidate.name) === flagOf(name));
  if (field) return readAxis(field, values!);
  const names = fields.map((candidate) => flagOf(candidate.name).slice(2)).join(', ');
  throw new InputError(`${descriptor.label} has no parameter called "${name}". It has: ${names}.`);
}

function requestOf(descriptor: Descriptor, fixed: Flags, flags: Flags): SweepRequest {
  const { random, searchSeed, seed, seeds } = flags as Record<string, number | undefined>;
  const axes = ((flags.vary ?? []) as string[]).map((text) => axisOf(descriptor, text));
  const setBySweep = [...axes.map(({ parameter }) => parameter), ...(flags.allFolds ? ['fold'] : [])];
  const twice = setBySweep.find(
    (name) => name in fixed || (name === 'testDataset' && flags.test !== undefined),
  );
  if (twice) throw new InputError(`${flagOf(twice)} is both fixed and varied.`);
  if (flags.allFolds && (fixed.split ?? 'folds') !== 'folds')
    throw new InputError(
      `--all-folds splits into folds, so it cannot go with --split ${String(fixed.split)}.`,
    );
  if (searchSeed !== undefined && random === undefined)
    throw new InputError('--search-seed applies only with --random.');
  if (axes.length === 0 && seeds === undefined && !flags.allFolds)
    throw new InputError('There is nothing to sweep. Give --vary NAME=VALUES, --all-folds or --seeds N.');
  return {
    fixed,
    axes,
    random: random === undefined ? undefined : { trials: random, seed: searchSeed ?? seed ?? 1 },
    repeat: flags.allFolds ? 'folds' : seeds === undefined ? undefined : { seeds },
  };
}

async function lookUpAxes(descriptor: Descriptor, axes: Axis[], lookup: Lookup): Promise<Axis[]> {
  const found = async (axis: Axis): Promise<Axis> => {
    if (!('values' in axis)) return axis;
    const { parameter } = axis;
    const settings = axis.values.map((value) => lookUp(descriptor, { [parameter]: value }, lookup));
    return { parameter, values: (await Promise.all(settings)).map((setting) => setting[parameter]) };
  };
  return Promise.all(axes.map(found));
}

/** The request as it can be checked and counted before any data is read, with a stand-in id for each name. */
async function withStandIns(
  descriptor: Descriptor,
  request: SweepRequest,
  flags: Flags,
): Promise<SweepRequest> {
  const names: string[] = [];
  const standIn: Lookup = (_, name) =>
    String(names.includes(name) ? names.indexOf(name) : names.push(name) - 1);
  const given = { ...request.fixed, ...(flags.test !== undefined && { testDataset: flags.test }) };
  const fixed = await lookUp(descriptor, given, standIn);
  return { ...request, fixed, axes: await lookUpAxes(descriptor, request.axes, standIn) };
}

/** A run that fails does not stop the others. */
async function runAll(session: CliSession, ids: string[]): Promise<RunRecord[]> {
  const runs: RunRecord[] = [];
  for await (const run of session.endings(ids)) {
    if (run.status === 'interrupted') {
      // This saves the finished runs, and throws.
      await session.finish([...runs.filter(({ failure }) => !failure), run].map((kept) => kept.id));
    }
    runs.push(run);
    const leak = leakWarning(run);
    if (leak) session.notice(leak);
    if (run.failure) session.notice(`${run.name} failed: ${run.failure.message}`);
    else if (process.stderr.isTTY && !run.retrains)
      session.notice(`${run.name} is done (${runs.length} of ${ids.length}).`);
  }
  if (runs.every(({ failure }) => failure))
    throw new WeftError(runs[0]!.failure!.code, 'Every run of the sweep failed.');
  return runs;
}

function formatSweep(
  { settings, best }: SweepSummary,
  { tuned, titles, figures, retrainedFigures, caveat }: SweepInWords,
): string {
  const isRepeated = settings.some(({ runs }) => runs.length > 1);
  const headings = [isRepeated ? 'Runs' : 'Run', ...tuned.map((name) => flagOf(name).slice(2)), ...titles];
  const rows = settings.map(({ runs, parameters }, at) => [
    isRepeated ? String(runs.length) : runs[0]!,
    ...tuned.map((name) => String(parameters[name] ?? '–')),
    ...figures[at]!,
  ]);
  const table = formatGrid(
    [headings, ...rows],
    headings.map((_, at) => at > 0),
  );
  if (!best || tuned.length === 0) return table;
  const words = Object.entries(best.parameters).flatMap(([name, value]) => flagWords(name, value));
  const lines = [table, '', `Best on validation: ${printable(words.map(shellQuote).join(' '))}`];
  if (best.retrained.length > 0) {
    const names = printable(best.retrained.join(', '));
    lines.push(
      `Trained again with its validation rows, as ${names}${retrainedFigures && `: ${retrainedFigures}`}`,
    );
  }
  return [...lines, ...(caveat ? [caveat] : [])].join('\n');
}

export function addSweepCommand(program: Command, words: string[]): void {
  const descriptor = analysisAmong(words);
  const command = program
    .command('sweep')
    .description('Try many settings of an analysis, and choose the best on validation');
  addOptions(command, 'Sweep', [
    repeatedOption('--vary <name=values>', VARY_HELP),
    countOption('--random <n>', 'Draws this many settings, in place of the whole grid', 1),
    countOption('--search-seed <n>', 'Fixes the draws (default: --seed)', 0, 0xffffffff),
    new Option('--all-folds', 'Runs each setting on every one of --folds').conflicts('seeds'),
    countOption('--seeds <n>', 'Runs each setting with this many seeds, from --seed up', 1),
    new Option('--dry-run', 'Only checks the sweep and counts its runs'),
    new Option('--implicit', 'The same as --analysis implicit-als').conflicts('analysis'),
    new Option(
      '--analysis <name>',
      'What to sweep; with --help, lists its parameters (default: als)',
    ).choices(specs.filter(isSweepable).map(({ name }) => name)),
  ]);
  addParameterOptions(command, descriptor);
  const dataKeys = addDataOptions(command, descriptor.datasetKind);

  setAction(command, async (session, data) => {
    session.api.wakeDevice(session.choice);
    const { flags } = session;
    const typed = givenParameters(descriptor, flags);
    const given = (await extrasOf(descriptor.name)?.before?.(typed, session)) ?? typed;
    const request = requestOf(descriptor, given, flags);
    const trial = planSweep(descriptor, await withStandIns(descriptor, request, flags));
    const idle = Object.keys(given).filter((name) => !trial.runs.some((run) => name in run));
    checkParameters(descriptor, { ...trial.runs[0], ...pick(given, idle) }, flags);
    const size = describePlan(trial, request);
    const counts = { analysis: descriptor.name, runCount: trial.runs.length, settingCount: trial.settings };
    if (!flags.dryRun) session.notice(`${size}.`);
    for (const notice of trial.notices) session.notice(notice);
    if (flags.dryRun) return { result: counts, text: `${size}.` };

    const dataset = await loadData(session, data, dataKeys, descriptor.datasetKind);
    const fixed = await resolveParameters(descriptor, given, dataset, session);
    const axes = await lookUpAxes(descriptor, request.axes, idsIn(session));
    session.monitor.cancel.throwIfCancelled();
    const subject = { datasetId: dataset.id, analysis: descriptor.name, choice: session.choice };
    const { sweep, ids } = await session.api.sweep.start({ ...request, ...subject, fixed, axes });
    const runs = await runAll(session, ids);
    const { summary, words } = await session.api.sweep.summary(sweep);
    const total = (part: 'load' | 'compute'): number =>
      runs.reduce((sum, { seconds }) => sum + (seconds?.[part] ?? 0), 0);
    return {
      result: { ...counts, sweep: sweep.name, ...summary },
      text: formatSweep(summary, words),
      backend: runs.find(({ backend }) => backend)?.backend?.name,
      seconds: { load: total('load'), compute: total('compute') },
    };
  });
}
