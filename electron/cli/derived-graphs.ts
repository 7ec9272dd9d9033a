// The commands that make a graph out of something else: ratings, a model, or a part of another graph.
import { Option, type Command } from 'commander';
import path from 'node:path';
import { z } from 'zod';
import type { DatasetRecord } from '../common/dataset.ts';
import { InputError } from '../common/errors.ts';
import { explorationSchema, samplingNotice, type GraphSample } from '../common/graphs/exploration.ts';
import { SUMMARY_TABLE, tableOf } from '../common/project/result-tables.ts';
import { similarityOptionsSchema } from '../common/recommenders/similarity-graph.ts';
import { setAction, type Answer } from './action.ts';
import type { CliArea } from './analyses/extras.ts';
import { chooseModel, modelOptions } from './commands/recommend.ts';
import { addDataOptions, addOnce, loadData } from './data.ts';
import { addOptions, parseFlags, schemaOptions } from './flag-values.ts';
import { repeatable } from './recommend/restriction-flags.ts';
import type { CliSession } from './session.ts';
import { formatGrid, formatTable } from './terminal.ts';

const formats = ['graphml', 'csv', 'parquet'] as const;

function flagsFor(shape: Record<string, z.ZodType>): Option[] {
  return Object.entries(shape).flatMap(([key, field]) => {
    const schema = z.toJSONSchema(field);
    return schemaOptions({ key, schema, help: schema.description ?? '', defaultValue: schema.default });
  });
}

function addOutputOptions(command: Command): void {
  addOptions(command, 'Output', [
    new Option('-o, --out <file>', 'Write the graph as .graphml, or its edges as .csv or .parquet'),
    new Option('--graph-name <name>', 'The name of the new dataset'),
  ]);
}

/** Checked before any work is done. Undefined when the graph is to be kept nowhere. */
function outputOf({
  flags,
}: CliSession): { name?: string; file?: string; format?: (typeof formats)[number] } | undefined {
  const { out: file, project, graphName: name } = flags as Record<string, string | undefined>;
  const format = formats.find((ending) => path.extname(file ?? '').toLowerCase() === `.${ending}`);
  if (file !== undefined && !format) throw new InputError('--out must end in .graphml, .csv or .parquet.');
  if (name?.trim() === '') throw new InputError('--graph-name cannot be empty.');
  return (file ?? project ?? name) === undefined ? undefined : { name, file, format };
}

function requireOutput(session: CliSession): { name?: string } {
  const { out, project } = session.flags;
  if ((out ?? project) === undefined)
    throw new InputError('Say where to keep the graph: --project or --out.');
  return outputOf(session)!;
}

async function keep(session: CliSession, made: DatasetRecord): Promise<Answer & { result: object }> {
  const { name: given, file, format } = outputOf(session)!;
  const { id, name, summary } = await addOnce(session, made, given !== undefined);
  const { engine, monitor } = session;
  if (file !== undefined && format) {
    const subject = { project: engine.project.snapshot(), projectName: engine.project.name, subjectId: id };
    const offer = format === 'graphml' ? 'graph' : 'rows';
    await engine.perform('files', 'export.write', { ...subject, name: offer, format, file }, monitor);
  }
  const result = { dataset: name, ...summary };
  return { result, text: formatTable(tableOf(SUMMARY_TABLE, name, [result])) };
}

function addRatingsGraphCommand(program: Command): void {
  const command = program.command('ratings-graph').description('Turn ratings into a typed user-item graph');
  addOutputOptions(command);
  const dataKeys = addDataOptions(command, 'ratings');
  setAction(command, async (session, data) => {
    const { name } = requireOutput(session);
    const { id } = await loadData(session, data, dataKeys, 'ratings');
    const request = { project: session.engine.project.snapshot(), datasetId: id, name };
    return keep(
      session,
      await session.engine.perform('files', 'explorer.ratingsGraph', request, session.monitor),
    );
  });
}

function addSimilarityGraphCommand(program: Command): void {
  const command = program
    .command('similarity-graph')
    .description('Turn a trained model into a graph of similar items')
    .argument('<project>', 'A .weft file');
  addOptions(command, 'Parameters', flagsFor(similarityOptionsSchema.shape));
  addOptions(command, 'The model', modelOptions());
  addOptions(command, 'Output', [
    new Option('--project <file>', 'Add the graph to this project, which may be the same'),
  ]);
  addOutputOptions(command);
  setAction(command, async (session, file) => {
    const { flags, engine, choice, monitor } = session;
    const [options, { name }] = [parseFlags(similarityOptionsSchema, flags), requireOutput(session)];
    if (typeof flags.project === 'string') await session.openTarget(flags.project);
    await session.openProject(file);
    const run = session.runNamed(chooseModel(session, file).id);
    const request = { project: engine.project.snapshot(), runId: run.id, choice, options, name };
    const { record, backend } = await engine.perform('files', 'explorer.similarityGraph', request, monitor);
    return { ...(await keep(session, record)), backend };
  });
}

function sampleAnswer(sample: GraphSample, isDirected: boolean): Answer & { result: object } {
  const { vertices, types } = sample;
  const edges = sample.edges.flatMap(({ source, target, bothWays, type }) =>
    [[source, target], ...(bothWays && isDirected ? [[target, source]] : [])].map(([from, to]) => ({
      source: vertices[from!]!,
      target: vertices[to!]!,
      type: types[type] ?? null,
    })),
  );
  const lines = edges.map(({ source, target, type }) => [source.name, target.name, type ?? '']);
  return {
    result: {
      vertices: vertices.map(({ id, name, hop, degree }) => ({ id, name, hop, degree })),
      edges: edges.map(({ source, target, type }) => ({ source: source.id, target: target.id, type })),
      sampled: samplingNotice(sample) !== undefined,
    },
    text: formatGrid([['Source', 'Target', types.length > 1 ? 'Type' : ''], ...lines]),
  };
}

function addSampleCommand(program: Command): void {
  const command = program.command('sample').description('Sample the neighbourhood of some vertices');
  const { hops, fanOut, direction, edgeLabel, induced } = explorationSchema.shape;
  addOptions(command, 'Parameters', [
    new Option('--from <id>', 'A vertex to start from. May be repeated')
      .argParser(repeatable(String))
      .makeOptionMandatory(),
    ...flagsFor({ hops, fanOut, direction, edgeLabel, induced }),
    new Option('--edge-type <type>', 'Follow only edges of this type. May be repeated').argParser(
      repeatable(String),
    ),
  ]);
  addOutputOptions(command);
  const dataKeys = addDataOptions(command, 'graph');
  setAction(command, async (session, data) => {
    const { flags, engine, monitor } = session;
    const exploration = parseFlags(explorationSchema, { ...flags, edgeTypes: flags.edgeType });
    const output = outputOf(session) && requireOutput(session);
    const { id, directed } = await loadData(session, data, dataKeys, 'graph');
    // A sample is drawn before a GPU has started.
    const backend = session.choice.backend === 'auto' ? 'cpu' : session.choice.backend;
    const choice = { ...session.choice, backend };
    const request = {
      project: engine.project.snapshot(),
      datasetId: id,
      choice,
      exploration,
      name: output?.name,
    };
    const sample = await engine.perform('queries', 'explorer.sample', request, monitor);
    const notice = samplingNotice(sample);
    if (notice) session.notice(notice);
    const { result, text } = sampleAnswer(sample, directed !== false);
    if (!output) return { result, text, backend };
    const kept = await keep(
      session,
      await engine.perform('queries', 'explorer.saveSample', request, monitor),
    );
    return { result: { ...kept.result, ...result }, text: kept.text, backend };
  });
}

export const derivedGraphsArea: CliArea = {
  addCommands(program) {
    addSampleCommand(program);
    addRatingsGraphCommand(program);
    addSimilarityGraphCommand(program);
  },
};
