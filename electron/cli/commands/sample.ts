import type { Command } from 'commander';
import { explorationSchema } from '../../common/graphs/exploration.ts';
import { samplingNotice, type GraphSample } from '../../common/graphs/graph-sample.ts';
import { setAction } from '../action.ts';
import type { Answer } from '../session.ts';
import { addDataOptions, loadData, optionsOf } from '../data.ts';
import { addOutputOptions, graphAnswer, outputOf, requireOutput } from '../derived-graphs.ts';
import { addOptions, parseFlags, repeatedOption } from '../flag-values.ts';
import { formatGrid } from '../terminal.ts';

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

export function addSampleCommand(program: Command): void {
  const command = program.command('sample').description('Sample the neighbourhood of some vertices');

  addOptions(command, 'Parameters', [
    repeatedOption('--from <id>', 'A vertex to start from. May be repeated').makeOptionMandatory(),
    ...optionsOf(
      explorationSchema.pick({
        hops: true,
        fanOut: true,
        heaviest: true,
        direction: true,
        edgeLabel: true,
        induced: true,
      }),
    ),
    repeatedOption('--edge-type <type>', 'Follow only edges of this type. May be repeated'),
  ]);
  addOutputOptions(command);
  const dataKeys = addDataOptions(command, 'graph');
  setAction(command, async (session, data) => {
    const { flags, api } = session;
    const exploration = parseFlags(explorationSchema, { ...flags, edgeTypes: flags.edgeType });
    const output = outputOf(session) && requireOutput(session);
    const { id, directed } = await loadData(session, data, dataKeys, 'graph');
    const choice = session.quickChoice;
    const { backend } = choice;
    const request = { ...output, datasetId: id, choice, exploration };
    const sample = await api.explorer.sample(request);
    const notice = samplingNotice(sample);
    if (notice) session.notice(notice);
    const { result, text } = sampleAnswer(sample, directed !== false);
    if (!output) return { result, text, backend };
    const kept = await graphAnswer(session, await api.explorer.saveSample(request));
    return { result: { ...kept.result, ...result }, text: kept.text, backend };
  });
}
