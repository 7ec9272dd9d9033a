// A job is submitted, exported or imported. All three make it afresh from the run, and the last checks that it is
// the one that was exported.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { specNamed } from '../../../analyses/specs.ts';
import { checkExecutor } from '../../../analyses/executors.ts';
import { InputError } from '../../../common/errors.ts';
import type { HistoryPoint, RunRecord } from '../../../common/run.ts';
import type { SparkSettings } from '../../../common/spark/settings.ts';
import { datasetIn } from '../../project/contents.ts';
import { explainFileError } from '../../../system/file-errors.ts';
import { partialBeside, removeDeadPartials } from '../../../system/partials.ts';
import type { RunOutcome } from '../execute-run.ts';
import type { RunOrder } from '../executors.ts';
import { renamePatiently } from '../../../system/rename.ts';
import { writeRunArrays } from '../run-arrays.ts';
import type { TaskContext } from '../workspace.ts';
import { alsJob, locationAlsJob } from './als-job.ts';
import { digestOf, JOB_SCRIPT, RESULT_FILE, writeBundle } from './bundle.ts';
import { countJob } from './count-job.ts';
import type { SparkJob } from './job.ts';
import { datasetPlanner, locationPlanner } from './planners.ts';
import { JobResult } from './result.ts';
import { requireSpark, submit } from './submit.ts';

export type SparkOutcome = RunOutcome & Pick<RunRecord, 'history' | 'parameters'>;

type Context = Pick<TaskContext, 'workspace' | 'monitor'>;

interface Prepared {
  /** Removed when the work ends. */
  scratch: string;
  write(folder: string): void;
  adopt(file: string): Promise<SparkOutcome>;
}

async function adopt(
  { project, run }: RunOrder,
  job: SparkJob,
  answered: JobResult,
): Promise<Omit<SparkOutcome, 'seconds'>> {
  const { spark, notes: told } = answered.description;
  const { result, changed, notes } = await writeRunArrays(project.folder, run.id, (arrays) =>
    job.adopt(answered, arrays),
  );
  return {
    result,
    history: (result.history ?? []) as HistoryPoint[],
    parameters: { ...run.parameters, ...changed },
    backend: {
      name: 'spark',
      device: `${spark.master} (Spark ${spark.version})`,
      passedOver: [],
      notes: [...told, ...notes],
    },
  };
}

async function withJob<T>(
  request: RunOrder,
  { workspace, monitor }: Context,
  body: (prepared: Prepared) => Promise<T>,
): Promise<T> {
  const began = performance.now();
  const { project, run } = request;
  const dataset = datasetIn(project, run.datasetId);
  checkExecutor(specNamed(run.analysis), run.parameters, dataset, run.requested);
  monitor.report({ stage: 'Preparing the job' });
  const scratch = mkdtempSync(path.join(project.folder, 'spark-'));

  function use(job: SparkJob): Promise<T> {
    const digest = digestOf(job, run.analysis, monitor.cancel);
    return body({
      scratch,
      write: (folder) => writeBundle(folder, job, { ...run, digest }, monitor.cancel),
      async adopt(file) {
        const answered = await JobResult.open(file, monitor);
        if (answered.description.digest !== digest) {
          throw new InputError(
            `${answered.name} is the result of another job: its data, its parameters or its version of Weft differ from this one's.`,
          );
        }
        const adopted = await adopt(request, job, answered);
        const compute = answered.description.seconds;
        return { ...adopted, seconds: { load: (performance.now() - began) / 1000, compute } };
      },
    });
  }

  try {
    const isGraph = dataset.kind === 'graph';
    if (dataset.location)
      return await use(
        isGraph
          ? await countJob(run, locationPlanner(dataset))
          : locationAlsJob(dataset, run, project.datasets),
      );
    const choice = { backend: 'cpu', threads: run.requested.threads } as const;
    return await workspace.withSession({ project, datasetId: dataset.id, choice }, monitor, async (session) =>
      use(isGraph ? await countJob(run, datasetPlanner(session)) : alsJob(session, run, scratch)),
    );
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

export function runOnSpark(
  request: RunOrder & { settings: SparkSettings },
  context: Context,
): Promise<SparkOutcome> {
  requireSpark(request.settings);
  return withJob(request, context, async (prepared) => {
    const folder = path.join(prepared.scratch, 'job');
    prepared.write(folder);
    const outcome = await prepared.adopt(await submit(folder, request.settings, context.monitor));
    // Spark's start counts as loading.
    const { load: total, compute } = outcome.seconds;
    return { ...outcome, seconds: { load: Math.max(total - compute, 0), compute } };
  });
}

/** `folder` must be new or empty, and gets the whole job or nothing. Returns what to submit, and where its result will be. */
export async function exportJob(
  { folder, ...request }: RunOrder & { folder: string },
  context: Context,
): Promise<{ script: string; result: string }> {
  const exists = existsSync(folder);
  const draft = partialBeside(exists ? path.join(folder, 'job') : path.resolve(folder));
  try {
    await removeDeadPartials(path.dirname(draft));
    if (exists && !(statSync(folder).isDirectory() && readdirSync(folder).length === 0))
      throw new InputError(`${folder} already exists. A job needs a new or empty folder.`);
    mkdirSync(draft);
    await withJob(request, context, async ({ write }) => write(draft));
    // A folder that is there is filled and not replaced, since it may be a link, a mount or the current one.
    if (!exists) renamePatiently(draft, folder);
    else
      for (const name of readdirSync(draft)) renamePatiently(path.join(draft, name), path.join(folder, name));
    return { script: path.join(folder, JOB_SCRIPT), result: path.join(folder, RESULT_FILE) };
  } catch (error) {
    throw explainFileError(error, `Could not write ${folder}`);
  } finally {
    if (existsSync(draft)) rmSync(draft, { recursive: true, force: true });
  }
}

export function importResult(
  { file, ...request }: RunOrder & { file: string },
  context: Context,
): Promise<SparkOutcome> {
  return withJob(request, context, (prepared) => prepared.adopt(file));
}
