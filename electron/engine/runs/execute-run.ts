import { headStartOf, runAnalysis } from '../../analyses/specs.ts';
import type { BackendUse } from '../../common/backend/device.ts';
import type { HistoryPoint, RunRecord } from '../../common/run.ts';
import { checkpointFolder, type ProjectSnapshot } from '../project/working/layout.ts';
import { isDurable } from '../project/working/seals.ts';
import { FolderCheckpoints } from '../project/working/checkpoints.ts';
import { writeRunArrays } from './run-arrays.ts';
import { checkMemory, peaksOf } from './run-memory.ts';
import type { TaskContext } from './workspace.ts';

/** What an executor may give to `emit` while it works. */
export type RunEvent =
  | { backend: BackendUse }
  /** A resumed run first repeats the points that it had when its checkpoint was saved. */
  | { point: HistoryPoint }
  /** So far, for the record of a run that is stopped. */
  | { loadSeconds: number };

export type RunOutcome = Required<Pick<RunRecord, 'result' | 'seconds' | 'backend'>>;

/** Computes a run on the calling thread, going on from its checkpoint if it has one. */
export async function executeRun(
  { project, run }: { project: ProjectSnapshot; run: RunRecord },
  { workspace, monitor, emit }: TaskContext,
): Promise<RunOutcome> {
  const tell: (event: RunEvent) => void = emit;
  const began = performance.now();

  // Nothing could resume a run whose working folder is not kept.
  const firstDueInMs = isDurable(project.folder) ? undefined : Infinity;
  const checkpoints = new FolderCheckpoints(checkpointFolder(project.folder, run.id), firstDueInMs);
  const request = { project, datasetId: run.datasetId, choice: run.requested, headStart: headStartOf(run) };
  return writeRunArrays(project.folder, run.id, (arrays) =>
    workspace.withSession(request, monitor, async (session, { use: opened, clock, makeRoom }) => {
      const estimate = await checkMemory(session, run);
      const use = { ...opened, ...(estimate && { estimate }) };
      tell({ backend: use });
      await makeRoom(estimate?.wholeBytes ?? 0);
      await peaksOf(session.backend);
      const record = (point: HistoryPoint): void => {
        tell({ loadSeconds: clock.seconds });
        tell({ point });
      };
      const result = await runAnalysis(
        run.analysis,
        {
          ...session,
          outOfCore: estimate?.outOfCore,
          arrays,
          checkpoints,
          record,
          checkMemory: (analysis, parameters) => checkMemory(session, { ...run, analysis, parameters }),
        },
        run.parameters,
      ).finally(() => tell({ loadSeconds: clock.seconds }));
      const total = (performance.now() - began) / 1000;
      const leftToCpu = [...(session.backend.hostSteps ?? [])];
      const peaks = await peaksOf(session.backend);
      const backend = { ...use, ...(leftToCpu.length > 0 && { leftToCpu }), ...peaks };
      return { result, backend, seconds: { load: clock.seconds, compute: total - clock.seconds } };
    }),
  ).finally(() => checkpoints.close());
}
