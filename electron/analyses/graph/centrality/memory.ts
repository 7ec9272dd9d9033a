// What the searches of betweenness and closeness hold. See native/core/paths/share_sources.h and native/cuda/path_sums.cu.
import type { MemoryDevice, MemoryNeed, MemoryQuestion } from '../../../common/memory/need.ts';
import { graphSize } from '../memory.ts';

/** More threads, or more batches on a GPU, are added only while they all take less than this. */
const MOST_SEARCH_BYTES = 2 ** 31;
const USUAL_THREADS = 8;

export function searching(question: MemoryQuestion, device: MemoryDevice): MemoryNeed {
  const { vertices, edges } = graphSize(question);
  const weighted = Number(question.parameters.weighted);
  const graphs = 2 * (8 * vertices + edges * (4 + 12 * weighted));
  const host = (weighted ? 56 : 16) * question.dataset.rows + 64 * vertices + graphs;
  const need = { leastFor: 'the graph and one batch of searches', outOfCore: false };
  if (device.backend !== 'cuda') {
    const thread = weighted ? 90 * vertices + 8 * edges : 550 * vertices;
    const threads = Math.max(thread, Math.min(USUAL_THREADS * thread, MOST_SEARCH_BYTES));
    return { ...need, whole: 0, least: 0, host: host + threads };
  }
  const batch = vertices * (536 + 256 * weighted);
  const batches = Math.max(
    1,
    Math.min(Math.ceil(vertices / 32), Math.max(4, 2 ** 24 / edges), MOST_SEARCH_BYTES / batch),
  );
  const fixed = 50_000 + graphs + 20 * vertices;
  return { ...need, whole: fixed + batches * batch, least: fixed + batch, host };
}
