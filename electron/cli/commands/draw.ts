import { Option, type Command } from 'commander';
import { communityColumn, layoutsOf, usualPicture } from '../../analyses/graph/pictures/defaults.ts';
import { vertexColumnsOf } from '../../analyses/graph/vertices/columns.ts';
import { specNamed } from '../../analyses/specs.ts';
import { findColumn, requireColumn } from '../../common/conditions/columns.ts';
import type { GraphRecord } from '../../common/dataset.ts';
import { InputError } from '../../common/errors.ts';
import { pictureFormatOf } from '../../common/export.ts';
import { formatQuantity } from '../../common/format.ts';
import { explorationSchema } from '../../common/graphs/exploration.ts';
import { isTooLargeToDraw, MOST_LABELS, type PictureInput } from '../../common/pictures/picture.ts';
import type { RunRecord } from '../../common/run.ts';
import { checkWritable } from '../../system/replace-file.ts';
import { setAction } from '../action.ts';
import { addDataOptions, loadData, optionsOf } from '../data.ts';
import { addOptions, countOption, parseFlags, repeatedOption } from '../flag-values.ts';
import { idsIn } from '../parameter-flags.ts';
import type { CliSession } from '../session.ts';

const NONE = 'none';
const sampleOptions = { hops: true, fanOut: true, heaviest: true, induced: true } as const;

interface DrawFlags {
  out: string;
  colour?: string;
  size?: string;
  where?: string[];
  groups?: boolean;
  from?: string[];
  run?: string;
  labels?: number;
  theme?: 'light' | 'dark';
  title?: string;
  report?: boolean;
  seed?: number;
}

function pictureFile(file: string): string {
  pictureFormatOf(file);
  checkWritable(file);
  return file;
}

/** Runs whatever the picture needs and the project lacks. Returns it with the last of those runs. */
async function prepare(
  session: CliSession,
  dataset: GraphRecord,
  flags: DrawFlags,
): Promise<[PictureInput, RunRecord?]> {
  const runs = (): RunRecord[] => session.api.records.runs;
  const seed = flags.seed !== undefined && { seed: flags.seed };
  let last: RunRecord | undefined;
  const run = async (analysis: string, parameters = {}): Promise<RunRecord> =>
    (last = await session.run({
      datasetId: dataset.id,
      analysis,
      parameters: { ...parameters, ...('seed' in specNamed(analysis).parameters.shape && seed) },
    }));
  async function columnCalled(name: string): Promise<string | undefined> {
    if (!findColumn(vertexColumnsOf(dataset, runs()), name)) {
      if (name === NONE) return undefined;
      if (/^community$/i.test(name)) await run('communities');
      if (/^betweenness$/i.test(name)) await run('centrality', { measure: 'betweenness' });
      if (/^pagerank$/i.test(name)) await run('pagerank');
    }
    return requireColumn(vertexColumnsOf(dataset, runs()), name).key;
  }

  const { where, from, labels, theme } = flags;
  if (flags.colour === undefined && !from && !communityColumn(dataset, runs())) await run('communities');
  const usual = usualPicture(dataset, runs());
  const colour = flags.colour === undefined ? usual.colour : await columnCalled(flags.colour);
  const size = flags.size === undefined ? 'degree' : await columnCalled(flags.size);
  const looks = { where, colour, size, labels, theme };
  if (from)
    return [
      { ...looks, shows: { kind: 'sample', exploration: parseFlags(explorationSchema, session.flags) } },
      last,
    ];
  if (flags.run !== undefined)
    return [
      { ...looks, shows: { kind: 'vertices', layoutId: await idsIn(session)('run', flags.run) } },
      last,
    ];

  const isPartition = vertexColumnsOf(dataset, runs()).some(
    ({ key, categorical }) => key === colour && categorical,
  );
  if (flags.groups || (isTooLargeToDraw(dataset.summary) && isPartition && !where))
    return [{ ...looks, shows: { kind: 'groups' } }, last];
  const layoutId = where ? undefined : (layoutsOf(dataset, runs()).at(-1) ?? (await run('layout'))).id;
  return [{ ...looks, shows: { kind: 'vertices', layoutId } }, last];
}

export function addDrawCommand(program: Command): void {
  const command = program.command('draw').description('Draw a graph as a picture, coloured by community');
  addOptions(command, 'Picture', [
    new Option('--out <file>', 'The .png or .svg file to write').argParser(pictureFile).makeOptionMandatory(),
    new Option('--colour <column>', `A vertex column, or ${NONE} (default: Community)`),
    new Option(
      '--size <column>',
      `A vertex column, or ${NONE} (default: Degree). Community, Betweenness and PageRank are computed if need be`,
    ),
    repeatedOption(
      '--where <test>',
      'Draw only the vertices that pass, such as "Degree >= 5". May be repeated',
    ),
    new Option('--groups', 'Draw one disc for each group of the colour'),
    new Option(
      '--run <name>',
      'Take the places from this layout (default: the latest, or a new one)',
    ).conflicts('groups'),
    countOption(
      '--labels <n>',
      'The most names to write (default: as many as leave it clear)',
      0,
      MOST_LABELS,
    ),
    new Option('--theme <theme>', 'The ground (default: light)').choices(['light', 'dark']),
    new Option('--title <text>', 'The heading (default: the dataset’s name)'),
    new Option('--report', 'Also add the picture to the report of the --project'),
  ]);
  addOptions(command, 'A neighbourhood', [
    repeatedOption('--from <id>', 'Draw a sample around this vertex. May be repeated').conflicts([
      'groups',
      'where',
      'run',
    ]),
    ...optionsOf(explorationSchema.pick(sampleOptions)),
  ]);
  const dataKeys = addDataOptions(command, 'graph');

  setAction(command, async (session, data) => {
    const flags = session.flags as unknown as DrawFlags;
    if (flags.report && session.flags.project === undefined)
      throw new InputError('--report needs --project, which keeps the picture.');
    if (!flags.from && Object.keys(sampleOptions).some((key) => command.getOptionValueSource(key) === 'cli'))
      throw new InputError('--hops, --fan-out, --heaviest and --induced apply only with --from.');
    const dataset = (await loadData(session, data, dataKeys, 'graph')) as GraphRecord;
    const [picture, run] = await prepare(session, dataset, flags);
    const { api } = session;
    const { notice, ...result } = await api.picture.write({
      datasetId: dataset.id,
      picture,
      file: flags.out,
      title: flags.title,
    });
    if (flags.report)
      await api.picture.setReported({
        datasetId: dataset.id,
        pictures: [...(dataset.pictures ?? []), picture],
      });
    session.notice(notice);
    const drawn =
      picture.shows.kind === 'groups'
        ? `${formatQuantity(result.vertices, 'group')} and ${formatQuantity(result.edges, 'tie')}`
        : `${formatQuantity(result.vertices, 'vertex', 'vertices')} and ${formatQuantity(result.edges, 'edge')}`;
    return { result, text: `Drew ${drawn} in ${result.file}.`, backend: run?.backend?.name };
  });
}
