import { analysisNamed } from '../../analyses/index.ts';
import type { BackendUse } from '../../common/backend/device.ts';
import type { Monitor } from '../../common/progress.ts';
import type { HistoryPoint, RunRecord } from '../../common/run.ts';
import { checkpointFolder, runFolder, type ProjectSnapshot } from '../project/working/layout.ts';
import { ArrayFolder } from '../storage/array-folder.ts';
import { FolderCheckpoints } from './checkpoints.ts';
import { checkMemory, peaksOf } from './run-memory.ts';
import type { Workspace } from './workspace.ts';

export interface RunObserver extends Monitor {
  started(backend: BackendUse): void;
  /** A resumed run first repeats the points that it had when its checkpoint was saved. */
  record(point: HistoryPoint): void;
}

export type RunOutcome = Required<Pick<RunRecord, 'result' | 'seconds' | 'backend'>>;

/** Computes a run on the calling thread, going on from its checkpoint if it has one. */
export async function executeRun(
  workspace: Workspace,
  project: ProjectSnapshot,
  run: RunRecord,
  observer: RunObserver,
): Promise<RunOutcome> {
  const began = performance.now();
  const analysis = analysisNamed(run.analysis);
  const arrays = new ArrayFolder(runFolder(project.folder, run.id));
  const checkpoints = new FolderCheckpoints(checkpointFolder(project.folder, run.id));
  const request = { project, datasetId: run.datasetId, choice: run.requested };
  try {
    return await workspace.withSession(
      request,
      observer,
      async (session, { use: opened, clock, makeRoom }) => {
        const estimate = await checkMemory(session, run);
        const use = { ...opened, ...(estimate && { estimate }) };
        observer.started(use);
        await makeRoom(estimate?.wholeBytes ?? 0);
        await peaksOf(session.backend);
        const record = (point: HistoryPoint): void => observer.record(point);
        const result = await analysis.run(
          { ...session, outOfCore: estimate?.outOfCore, arrays, checkpoints, record },
          run.parameters,
        );
        checkpoints.discard();
        const total = (performance.now() - began) / 1000;
        const leftToCpu = [...(session.backend.hostSteps ?? [])];
        const backend = {
          ...use,
          ...(leftToCpu.length > 0 && { leftToCpu }),
          ...(await peaksOf(session.backend)),
        };
        return { result, backend, seconds: { load: clock.seconds, compute: total - clock.seconds } };
      },
    );
  } catch (error) {
    arrays.discard();
    throw error;
  } finally {
    arrays.close();
    checkpoints.close();
  }
}
