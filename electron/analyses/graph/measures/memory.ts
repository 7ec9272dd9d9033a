import type { MemoryDevice, MemoryNeed, MemoryQuestion } from '../../../common/memory/need.ts';
import { counting, ranksOnCard } from '../../mining/memory.ts';
import { onHost } from '../memory.ts';

/** For an analysis that needs nothing of the device, but uses one that has room. */
export function measuring(question: MemoryQuestion, device: MemoryDevice): MemoryNeed {
  const { dataset, parameters } = question;
  const need = onHost(question);
  if (parameters.strong || !ranksOnCard(dataset, device)) return need;
  return { ...need, whole: counting(dataset, 3, true, device).whole };
}
