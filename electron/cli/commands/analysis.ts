import { Option, type Command } from 'commander';
import { specOf, specs } from '../../analyses/specs.ts';
import { formatSeconds } from '../../common/format.ts';
import { directionUsed, warningsOf } from '../../analyses/results.ts';
import type { RunRecord } from '../../common/run.ts';
import { setAction } from '../action.ts';
import { addDataOptions, loadData } from '../data.ts';
import { addOptions, outOption } from '../flag-values.ts';
import { announceEstimate, answerWithEstimate } from '../memory.ts';
import {
  addParameterOptions,
  checkExecutor,
  checkParameters,
  givenParameters,
  resolveParameters,
} from '../parameter-flags.ts';
import type { Answer, CliSession } from '../session.ts';
import { addJobOptions, exportJobAnswer } from '../spark.ts';
import { runTableQuery } from '../../analyses/graph/vertices/columns.ts';
import type { AnalysisSpec } from '../../analyses/spec.ts';
import { formatResult } from '../format-result.ts';
import { bestExtras } from './best.ts';
import { communitiesExtras } from './communities.ts';
import { flowsExtras } from './flows.ts';
import { matchExtras } from './match.ts';
import { rankingExtras } from './vertex-rankings.ts';
import { writeVertices } from './vertices.ts';
import type { AnalysisExtras, Output } from './analysis-extras.ts';

export function extrasOf(name: string): AnalysisExtras | undefined {
  return [bestExtras, communitiesExtras, flowsExtras, matchExtras, ...rankingExtras].find(
    ({ analysis }) => analysis === name,
  );
}

export function answerOf(run: RunRecord, session: CliSession): Answer {
  const { backend, seconds } = run as Required<RunRecord>;
  const passedOver = backend.passedOver.map(({ name, reason }) => ` Not on ${name}: ${reason}.`).join('');
  const time = `${formatSeconds(seconds.compute)} after ${formatSeconds(session.loadSeconds + seconds.load)} of loading`;
  const leftToCpu = backend.leftToCpu ? ` Left to the CPU: ${backend.leftToCpu.join('; ')}.` : '';
  const direction = directionUsed(run, session.datasetOf(run));
  for (const note of backend.notes ?? []) session.notice(note);
  session.notice(
    `Computed in ${time}, on ${backend.device}${backend.name === 'webgpu' ? ' through WebGPU' : ''}${direction ? `, ${direction}` : ''}.${leftToCpu}${passedOver}`,
  );
  const text = session.flags.json ? '' : formatResult(run);
  return { result: run.result, text, backend: backend.name, seconds };
}

function variantsOf(analysis = ''): { name: string; summary: string; flag: string }[] {
  return specs.flatMap(({ name, summary, variantOf }) =>
    variantOf?.command === analysis && specOf({ analysis }) ? { name, summary, flag: variantOf.flag } : [],
  );
}

/** Turns `als DATA --implicit` into `implicit-als DATA`, before any flag is read. */
export function withVariantChosen(words: string[]): string[] {
  const named = words.findIndex((word) => !word.startsWith('-'));
  const variant = variantsOf(words[named]).find(({ flag }) => words.includes(flag));
  return variant ? words.with(named, variant.name).filter((word) => word !== variant.flag) : words;
}

export function addAnalysisCommand(program: Command, spec: AnalysisSpec): void {
  const extras = extrasOf(spec.name);
  const command = program.command(spec.name).description(spec.summary);
  for (const { summary, flag } of variantsOf(spec.name)) {
    const help = `${summary}. With this, --help lists the parameters for that`;
    addOptions(command, 'Parameters', [new Option(flag, help)]);
  }
  addParameterOptions(command, spec);
  const writesVertices = spec.outputs && !extras?.options?.some(({ long }) => long === '--out');
  addOptions(command, 'Output', [
    ...(extras?.options ?? []),
    ...(writesVertices ? [outOption('the results of every vertex')] : []),
    new Option('--estimate', 'Print the memory that the run would take, and do not run it'),
  ]);
  addJobOptions(command, spec);
  const dataKeys = addDataOptions(command, spec.datasetKind);

  setAction(command, async (session, data) => {
    const typed = givenParameters(spec, session.flags);
    const given = (await extras?.before?.(typed, session)) ?? typed;
    checkParameters(spec, given, session.flags);
    checkExecutor(spec, given, data, session);
    session.api.wakeDevice(session.choice);
    const dataset = await loadData(session, data, dataKeys, spec.datasetKind);
    const suited = (await extras?.withData?.(given, dataset, session)) ?? given;
    const parameters = await resolveParameters(spec, suited, dataset, session);
    const request = { datasetId: dataset.id, analysis: spec.name, parameters };
    if (session.flags.estimate) return answerWithEstimate(session, request);
    announceEstimate(session);
    const { exportJob, importResult } = session.flags;
    if (typeof exportJob === 'string') return exportJobAnswer(session, request, exportJob);
    const run =
      typeof importResult === 'string'
        ? await session.api.spark.importResult({ ...request, file: importResult })
        : await session.run(request);
    const answer = answerOf(run, session);
    session.answerSoFar = answer;
    for (const warning of warningsOf(run)) session.notice(warning);
    const { out } = session.flags;
    const more: Output[] = [];
    if (writesVertices && typeof out === 'string')
      more.push(await writeVertices(session, run.datasetId, runTableQuery(run), out));
    more.push(...((await extras?.after?.(run, session)) ?? []));
    const text = [answer, ...more].flatMap((part) => part.text || []).join('\n\n');
    return { ...answer, result: Object.assign({}, run.result, ...more.map((part) => part.result)), text };
  });
}
