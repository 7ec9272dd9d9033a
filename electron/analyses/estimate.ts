// The memory that a run will take, from its records alone: the form and the command show it, and a run that cannot
// fit is refused on it.
import type { MemoryEstimate } from '../common/backend/device.ts';
import { formatBytes } from '../common/format.ts';
import type { MemoryDevice, MemoryNeed, MemoryQuestion } from '../common/memory/need.ts';
import { specNamed } from './specs.ts';

export interface MemorySetting extends MemoryDevice {
  /** The user's, if there is one. */
  limitBytes?: number;
  /** All of the computer's memory. */
  hostCapacityBytes: number;
}

export interface MemoryVerdict {
  estimate: MemoryEstimate;
  /** Why the run cannot fit in any way. */
  refusal?: string;
}

function refusalOf(need: MemoryNeed, hostBytes: number, setting: MemorySetting): string | undefined {
  const { backend, capacityBytes, limitBytes, hostCapacityBytes } = setting;
  const streams = backend !== 'webgpu';
  const least = streams ? need.least : need.whole;
  if (least > capacityBytes) {
    const memory = backend === 'cpu' ? 'working memory' : 'GPU memory';
    const purpose = streams ? `for ${need.leastFor}` : 'since WebGPU cannot leave data in host memory';
    const [bound, remedy] =
      limitBytes !== undefined && limitBytes <= capacityBytes
        ? [`the memory limit is ${formatBytes(limitBytes)}`, 'Raise the limit']
        : [`the card has ${formatBytes(capacityBytes)} to give`, 'Use the CPU backend'];
    return `This run needs at least ${formatBytes(roundedUp(least))} of ${memory}, ${purpose}, and ${bound}. ${remedy}, or make the run smaller.`;
  }
  if (hostBytes <= hostCapacityBytes) return undefined;
  return `This run needs about ${formatBytes(hostBytes)} of host memory, and this computer has ${formatBytes(hostCapacityBytes)}. Filter the dataset, or hand the run to Spark.`;
}

/** To the three digits that are shown, so that a limit of the size named is enough. */
function roundedUp(bytes: number): number {
  const step = 10 ** Math.max(Math.floor(Math.log10(bytes)) - 2, 0);
  return Math.ceil(bytes / step) * step;
}

export function estimateMemory(question: MemoryQuestion, setting: MemorySetting): MemoryVerdict {
  const need = specNamed(question.analysis).estimate(question, setting);
  const outOfCore = need.outOfCore && setting.backend !== 'webgpu';
  const deviceBytes = Math.ceil(Math.min(need.whole, setting.capacityBytes));
  const hostBytes = Math.ceil(need.host + (setting.backend === 'cpu' ? deviceBytes * setting.devices : 0));
  return {
    estimate: { deviceBytes, wholeBytes: Math.ceil(need.whole), hostBytes, outOfCore },
    refusal: refusalOf(need, hostBytes, setting),
  };
}

/** One or two sentences. */
export function describeEstimate(
  { deviceBytes, wholeBytes, hostBytes, outOfCore }: MemoryEstimate,
  { backend, devices }: Pick<MemoryDevice, 'backend' | 'devices'>,
): string {
  const [device, host, whole] = [deviceBytes, hostBytes, wholeBytes].map(formatBytes);
  if (backend === 'cpu') {
    const limited = outOfCore
      ? ` The working arrays keep within ${device}, by reading the data in parts.`
      : '';
    return `About ${host} of memory.${limited}`;
  }
  const where = devices > 1 ? `each of ${devices} GPUs` : 'the GPU';
  const streamed = outOfCore
    ? ` All of it would take ${whole} there, so data is read from host memory as it is needed, which is slower.`
    : '';
  return `${outOfCore ? 'Up to' : 'About'} ${device} on ${where}, and ${host} of host memory.${streamed}`;
}
