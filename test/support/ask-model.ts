import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { withModel } from '../../electron/engine/runs/model/with-model.ts';

/** Calls `question(model, input)` for a run of a Sandbox, on the sandbox's backend. */
export function askModel(sandbox, run, question, input, monitor = {}) {
  return withModel(
    { project: sandbox.project.snapshot(), runId: run.id, choice: sandbox.choice },
    { workspace: sandbox.workspace, monitor: { cancel: new CancelFlag(), report() {}, ...monitor } },
    (model) => question(model, input),
  );
}
