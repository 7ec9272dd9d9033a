import type { BackendChoice, BackendUse } from '../common/backend/device.ts';
import { describeEstimate } from '../analyses/estimate.ts';
import type { RunInput } from '../engine/api/calls/runs.ts';
import type { Answer, CliSession } from './session.ts';

function describe({ name, estimate }: BackendUse, { devices }: BackendChoice): string | undefined {
  return estimate && describeEstimate(estimate, { backend: name, devices: devices?.length ?? 1 });
}

export async function answerWithEstimate(session: CliSession, request: RunInput): Promise<Answer> {
  const { api, choice } = session;
  const use = await api.runs.estimate({ ...request, choice });
  const text = describe(use, choice) ?? 'There is no estimate for this run.';
  return { result: use.estimate ?? null, text, backend: use.name };
}

/** Prints the estimate of the first run to start, before that computes. */
export function announceEstimate(session: CliSession): void {
  const stop = session.api.onChange(() => {
    const running = session.api.records.runs.find(({ status }) => status === 'running');
    const text = running?.backend && describe(running.backend, running.requested);
    if (!text) return;
    stop();
    session.notice(text);
  });
}
