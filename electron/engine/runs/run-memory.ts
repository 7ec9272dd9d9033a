import type { Session } from '../../analyses/analysis.ts';
import type { Backend } from '../../common/backend/backend.ts';
import type { BackendUse, MemoryEstimate } from '../../common/backend/device.ts';
import { InputError } from '../../common/errors.ts';
import { estimateMemory } from '../../analyses/estimate.ts';
import type { RunRecord } from '../../common/run.ts';
import { hostCapacityBytes } from '../devices/native/host.ts';

/** What a run will take on the session's devices. Throws if it cannot fit in any way. */
export async function checkMemory(
  session: Session,
  { analysis, parameters, requested }: Pick<RunRecord, 'analysis' | 'parameters' | 'requested'>,
): Promise<MemoryEstimate | undefined> {
  const { backend, dataset } = session;
  const testId = parameters.testDataset;
  const testDataset =
    typeof testId === 'string' && session.has(testId) ? session.openDataset(testId).record : undefined;
  const verdict = estimateMemory(
    { analysis, parameters, dataset: dataset.record, testDataset },
    {
      backend: backend.name,
      devices: backend.scale?.devices ?? 1,
      capacityBytes: (await backend.scale?.measureRoom())?.capacityBytes ?? requested.memoryLimit ?? Infinity,
      limitBytes: requested.memoryLimit,
      hostCapacityBytes: hostCapacityBytes(),
    },
  );
  if (verdict?.refusal) throw new InputError(verdict.refusal);
  return verdict?.estimate;
}

/** Since the last call. */
export async function peaksOf(backend: Backend): Promise<Pick<BackendUse, 'peakBytes' | 'reservedBytes'>> {
  if (!backend.scale) return { peakBytes: [(await backend.memoryUse()).peakBytes] };
  const peaks = await backend.scale.takePeaks();
  const reservedBytes = peaks.map((peak) => peak.reservedBytes);
  return {
    peakBytes: peaks.map(({ bytes }) => bytes),
    ...(reservedBytes.some(Boolean) && { reservedBytes }),
  };
}
