import type { BackendChoice } from '../../../common/backend/device.ts';
import { planRefit } from '../../../analyses/recommenders/refit.ts';
import type { RunRecord } from '../../../common/run.ts';
import type { Engine } from '../../api/engine.ts';

/** Queues the run again on all its data, named after it, with a note that says what it includes. */
export function startRefit(engine: Engine, run: RunRecord, choice: BackendChoice): string {
  const { project } = engine;
  const { parameters, description } = planRefit(run, project.contents);
  const taken = new Set(project.contents.runs.map(({ name }) => name));
  let name = `${run.name} refit`;
  for (let number = 2; taken.has(name); number++) name = `${run.name} refit ${number}`;
  const { id } = engine.runs.start([
    { datasetId: run.datasetId, analysis: run.analysis, parameters, choice },
  ])[0]!;
  project.updateRun(id, { name, note: description });
  return id;
}
