import { computed, type ComputedRef } from 'vue';
import { specNamed } from '../../electron/analyses/specs.ts';
import { describeEstimate, estimateMemory } from '../../electron/analyses/estimate.ts';
import type { RunDraft } from '../feature.ts';
import { useProject } from '../stores/project.ts';
import { localBackends, useRuns } from '../stores/runs.ts';

export interface ShownEstimate {
  text: string;
  /** Why the run cannot fit in any way. */
  refusal?: string;
}

/** The memory that a draft would take on the chosen backend. A run looks again, at what the card has free by then. */
export function useEstimate(draft: () => RunDraft): ComputedRef<ShownEstimate | undefined> {
  const runs = useRuns();
  const project = useProject();
  return computed(() => {
    const { dataset, analysis, parameters: given } = draft();
    const { backend, devices: gpus = [0], memoryLimit } = runs.choice;
    const named = (name: string): (typeof runs.devices)[number] | undefined =>
      runs.devices.find((device) => device.name === name);
    const device = backend === 'auto' ? runs.automatic : named(backend);
    const parameters = specNamed(analysis).parameters.safeParse(given).data;
    if (!device?.available || !parameters || dataset.location || !localBackends.includes(device.name))
      return undefined;

    const shareOf = (gpu: number): number =>
      (device.cards?.[gpu]?.memoryBytes ?? Infinity) / gpus.filter((other) => other === gpu).length;
    const shares = device.name === 'cuda' ? gpus.map(shareOf) : [Infinity];
    const setting = {
      backend: device.name,
      devices: shares.length,
      capacityBytes: Math.min(memoryLimit ?? Infinity, ...shares),
      limitBytes: memoryLimit,
      hostCapacityBytes: named('cpu')?.cards?.[0]?.memoryBytes ?? Infinity,
    };
    const testDataset =
      typeof parameters.testDataset === 'string' ? project.dataset(parameters.testDataset) : undefined;
    const verdict = estimateMemory({ analysis, parameters, dataset, testDataset }, setting);
    return verdict && { text: describeEstimate(verdict.estimate, setting), refusal: verdict.refusal };
  });
}
