// All that can be exported. Listing is cheap, and is done on the engine's thread; writing is done in a worker.
import type { Session } from '../../analyses/analysis.ts';
import { usualPicture } from '../../analyses/graph/pictures/defaults.ts';
import { heatMapChart } from '../../analyses/matrix/charts.ts';
import { heatMap } from '../../analyses/matrix/heat-map.ts';
import type { BackendChoice, BackendName } from '../../common/backend/device.ts';
import type { ChartSpec } from '../../common/charts/chart.ts';
import { activityTitle, datasetChartTitles } from '../../common/charts/dataset.ts';
import { heading, nounsOf } from '../../common/datasets/words.ts';
import { allTables, computedTablesOf, fromSpec, outputsOf, runCharts } from '../../analyses/results.ts';
import { countOf, endpointDomains, type DatasetRecord, type GraphRecord } from '../../common/dataset.ts';
import { heatMapRequestSchema } from '../../common/datasets/matrix-picture.ts';
import { InputError } from '../../common/errors.ts';
import { runTableQuery, vertexColumnsOf } from '../../analyses/graph/vertices/columns.ts';
import { headingOf } from '../../common/project/result-tables.ts';
import { idsFileOf, type ExportFormat, type ExportOffer } from '../../common/export.ts';
import { pictureSchema } from '../../common/pictures/picture.ts';
import type { RunRecord } from '../../common/run.ts';
import type { SmallTable, StreamedTable } from '../../common/table.ts';
import { datasetIn } from '../project/contents.ts';
import { replaceFile } from '../../system/replace-file.ts';
import { ProjectReader } from '../project/project-reader.ts';
import { runFolder, type ProjectSnapshot } from '../project/working/layout.ts';
import { ArrayFolder } from '../project/storage/array-folder.ts';
import type { TaskContext } from '../runs/workspace.ts';
import { queryTable } from './query-table.ts';
import { domainTable, rowsTable } from './dataset-tables.ts';
import { factorTable, writeArrayWithIds, type Side } from './factors.ts';
import { gexfPieces } from './graphs/gexf.ts';
import { graphmlPieces } from './graphs/graphml.ts';
import { reportedPictures, writePicture } from './graphs/write-picture.ts';
import { graphParts } from './graphs/xml-parts.ts';
import { chartsOfDataset, drawPng, drawSvg } from './pictures.ts';
import { reportPieces } from './report.ts';
import { runsTable } from './runs-table.ts';
import { splitTables } from './split-tables.ts';
import { writePieces, type Pieces } from '../../system/write-pieces.ts';
import { tableFormatsFor, writeTable, type TableFormat, type TableOptions } from './write-table.ts';
import type { ComputedTable, LeadingTable } from '../../analyses/spec.ts';
import type { TableQuery } from '../../common/datasets/table-query.ts';
import { silentMonitor } from '../../common/progress.ts';

export interface ExportRequest extends Omit<TableOptions, 'format'> {
  project: ProjectSnapshot;
  projectName: string;
  /** A dataset or a run; without one, the whole project. */
  subjectId?: string;
  name: string;
  format: ExportFormat;
  file: string;
  /** For a table that must be computed; `auto` by default. */
  choice?: BackendChoice;
}

interface Job extends ExportRequest, TaskContext {
  reader: ProjectReader;
  /** Filled in as it goes. The notices are what the user should know of the files. */
  outcome: { files: string[]; notices: string[]; backend: BackendName };
}

interface Offer extends ExportOffer {
  write(job: Job): Promise<void>;
}

/** A cell is an element of the report's page, so its heat maps are coarse. */
const REPORT_BINS = 48;

async function putTable(job: Job, table: StreamedTable): Promise<void> {
  job.outcome.notices = (
    await writeTable(job.file, table, job.monitor, {
      ...job,
      format: job.format as TableFormat,
      threads: job.choice?.threads,
    })
  ).notices;
}

function onCpu<T>(
  { project, workspace, monitor }: Job,
  datasetId: string,
  use: (session: Session) => Promise<T>,
): Promise<T> {
  return workspace.withSession({ project, datasetId, choice: { backend: 'cpu' } }, monitor, use);
}

async function heatMapOf(job: Job, dataset: DatasetRecord, bins?: number): Promise<ChartSpec> {
  const picture = heatMapRequestSchema.parse({ bins });
  return heatMapChart(dataset, await onCpu(job, dataset.id, (one) => heatMap(one, picture)));
}

async function putPieces({ file, monitor }: Job, pieces: Pieces): Promise<void> {
  await replaceFile(file, (partial) => writePieces(partial, pieces, monitor.cancel));
}

function tableOffer(name: string, title: string, rows: number, table: (job: Job) => StreamedTable): Offer {
  return { name, title, formats: tableFormatsFor(rows), write: async (job) => putTable(job, table(job)) };
}

function chartOffer(
  position: number,
  title: string,
  chart: (job: Job) => ChartSpec | undefined | Promise<ChartSpec>,
): Offer {
  return {
    name: position === 0 ? 'chart' : `chart-${position + 1}`,
    title: `Chart: ${title}`,
    formats: ['png', 'svg'],
    async write(job) {
      const spec = await chart(job);
      if (!spec) throw new InputError('There is nothing to draw.');
      return putPieces(job, [await (job.format === 'png' ? drawPng(spec) : drawSvg(spec))]);
    },
  };
}

function streamed({ columns, rows }: SmallTable): StreamedTable {
  return { columns, batches: [rows] };
}

function projectOffers(project: ProjectSnapshot): Offer[] {
  const report: Offer = {
    name: 'report',
    title: 'Report with all results and charts',
    formats: ['html'],
    async write(job) {
      const chartsOf = async (dataset: DatasetRecord): Promise<ChartSpec[]> => [
        ...chartsOfDataset(job.reader.dataset(dataset.id), job.monitor.cancel),
        await heatMapOf(job, dataset, REPORT_BINS),
      ];
      const picturesOf = ({ id }: DatasetRecord): Promise<string[]> =>
        onCpu(job, id, (session) => reportedPictures(session, project));
      const leadingOf = async (run: RunRecord): Promise<LeadingTable[]> =>
        fromSpec(
          run,
          ({ leading }, done) => leading && onCpu(job, run.datasetId, (session) => leading(done, session)),
        ) ?? [];
      return putPieces(
        job,
        reportPieces(job.projectName, project, job.monitor, { chartsOf, picturesOf, leadingOf }),
      );
    },
  };
  const runs = tableOffer('runs', 'Table of all runs', project.runs.length, () =>
    streamed(runsTable(project)),
  );
  return project.runs.length > 0 ? [report, runs] : [report];
}

function computedOffer(
  datasetId: string,
  { name, title, mostRows = 0, onDevice, compute }: ComputedTable,
  runId?: string,
): Offer {
  return {
    name,
    title,
    formats: tableFormatsFor(mostRows),
    async write(job) {
      const { project, workspace, monitor } = job;
      const choice: BackendChoice = onDevice ? (job.choice ?? { backend: 'auto' }) : { backend: 'cpu' };
      const request = { project, datasetId, runId, choice };
      try {
        // The writer reports the progress.
        return await workspace.withSession(request, silentMonitor(monitor.cancel), async (session) => {
          job.outcome.backend = session.backend.name;
          return putTable(job, await compute(session));
        });
      } finally {
        if (onDevice) await workspace.close();
      }
    },
  };
}

function vertexOffer(dataset: DatasetRecord, name: string, title: string, query: TableQuery): Offer {
  const mostRows = countOf(dataset, 'vertices');
  const compute: ComputedTable['compute'] = (session) => queryTable(session, { query });
  return computedOffer(dataset.id, { name, title, mostRows, compute });
}

function vertexColumnsOffer(dataset: DatasetRecord, { runs }: ProjectSnapshot): Offer {
  const columns = vertexColumnsOf(dataset, runs).map(({ key }) => key);
  const title = 'Vertices, with degrees and the runs’ results too';
  return vertexOffer(dataset, 'vertex-columns', title, { columns });
}

function graphOffer(datasetId: string): Offer {
  return {
    name: 'graph',
    title: 'Graph with its attributes, results and positions',
    formats: ['graphml', 'gexf'],
    write: (job) =>
      onCpu(job, datasetId, async (session) => {
        const parts = await graphParts(session, job.project.runs, job.monitor);
        return putPieces(job, job.format === 'gexf' ? gexfPieces(parts) : graphmlPieces(parts));
      }),
  };
}

function pictureOffer(dataset: GraphRecord, layoutId: string): Offer {
  return {
    name: 'picture',
    title: 'Picture of the graph',
    formats: ['png', 'svg'],
    async write(job) {
      const picture = pictureSchema.parse({
        ...usualPicture(dataset, job.project.runs),
        shows: { kind: 'vertices', layoutId },
      });
      const { notice } = await onCpu(job, dataset.id, (session) =>
        writePicture(session, { ...job, picture }),
      );
      if (notice) job.outcome.notices.push(notice);
    },
  };
}

function datasetOffers(dataset: DatasetRecord, project: ProjectSnapshot): Offer[] {
  const { id, kind } = dataset;
  const tables = [
    tableOffer(
      'rows',
      kind === 'ratings' ? heading(nounsOf(dataset).row) : 'Edges',
      dataset.rows,
      ({ reader }) => rowsTable(reader.dataset(id)),
    ),
    ...[...new Set(endpointDomains(kind))].map((domain) =>
      tableOffer(
        domain,
        `${headingOf(domain)} and their attributes`,
        countOf(dataset, domain),
        ({ reader }) => domainTable(reader.dataset(id), domain),
      ),
    ),
  ];
  const titled = (title: string, position: number): Offer =>
    chartOffer(position, title, ({ reader, monitor }) =>
      chartsOfDataset(reader.dataset(id), monitor.cancel).find((spec) => spec.title === title),
    );
  const charts = datasetChartTitles(dataset).map(titled);
  charts.push(chartOffer(charts.length, 'Matrix heat map', (job) => heatMapOf(job, dataset)));
  if (kind === 'ratings' && dataset.hasTime) charts.push(titled(activityTitle(dataset), charts.length));
  return [
    ...tables,
    ...(kind === 'graph' ? [vertexColumnsOffer(dataset, project), graphOffer(id)] : []),
    ...charts,
  ];
}

function modelOffers(run: RunRecord, project: ProjectSnapshot): Offer[] {
  const stored = new ArrayFolder(runFolder(project.folder, run.id));
  const offer = (side: Side, part: 'factors' | 'biases'): Offer => ({
    name: `${side}-${part}`,
    title: `${headingOf(side)} ${part}, with their ids`,
    formats:
      part === 'factors'
        ? ['npy', ...tableFormatsFor(countOf(datasetIn(project, run.datasetId), `${side}s`))]
        : ['npy'],
    async write(job) {
      const ids = job.reader.datasetOf(run.id).ids(`${side}s`);
      if (job.format !== 'npy') return putTable(job, factorTable(job.reader.run(run.id).arrays, side, ids));
      await writeArrayWithIds(job.file, stored.fileOf(`${side}-${part}`), ids, job.monitor.cancel);
      job.outcome.files.push(idsFileOf(job.file));
    },
  });
  const offers = (['factors', 'biases'] as const).flatMap((part) => [
    offer('user', part),
    offer('item', part),
  ]);
  return offers.filter(({ name }) => stored.has(name));
}

function runOffers(run: RunRecord, project: ProjectSnapshot): Offer[] {
  const plain = allTables(run).map((table) =>
    tableOffer(table.name, table.title, table.rows.length, () => streamed(table)),
  );
  if (run.status !== 'done') return plain;
  const charts = runCharts(run).map((spec, at) => chartOffer(at, spec.title, () => spec));
  const dataset = datasetIn(project, run.datasetId);
  const computed = [...computedTablesOf(run, dataset), ...splitTables(run, dataset)].map((table) =>
    computedOffer(dataset.id, table, run.id),
  );
  const vertices =
    outputsOf(run).length > 0
      ? [vertexOffer(dataset, 'vertex-results', 'Results of every vertex', runTableQuery(run))]
      : [];
  const pictures = outputsOf(run).some(({ axis }) => axis)
    ? [pictureOffer(dataset as GraphRecord, run.id)]
    : [];
  // The first is the default: the vertices, when they hold all that the run found.
  const tables = computed.length > 0 ? [...plain, ...computed, ...vertices] : [...vertices, ...plain];
  return [...tables, ...modelOffers(run, project), ...pictures, ...charts];
}

function offersOf(project: ProjectSnapshot, subjectId: string | undefined): Offer[] {
  if (subjectId === undefined) return projectOffers(project);
  const dataset = project.datasets.find(({ id }) => id === subjectId);
  if (dataset) return dataset.location ? [] : datasetOffers(dataset, project);
  const run = project.runs.find(({ id }) => id === subjectId);
  if (!run) throw new InputError('That is no longer in the project.');
  return runOffers(run, project);
}

export function listOffers(project: ProjectSnapshot, subjectId: string | undefined): ExportOffer[] {
  return offersOf(project, subjectId).map(({ name, title, formats }) => ({ name, title, formats }));
}

/** Returns the files written, and where their contents were computed. */
export async function writeExport(request: ExportRequest, context: TaskContext): Promise<Job['outcome']> {
  const { project, subjectId, name, format, file } = request;
  const offer = offersOf(project, subjectId).find((one) => one.name === name && one.formats.includes(format));
  if (!offer) throw new InputError(`There is no "${name}" to export as .${format}.`);
  const reader = new ProjectReader(project);
  const outcome: Job['outcome'] = { files: [file], notices: [], backend: 'cpu' };
  await offer.write({ ...request, ...context, reader, outcome }).finally(() => reader.close());
  return outcome;
}
