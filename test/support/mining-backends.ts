import { describeOnBackends, isSoftware } from './backends.ts';

/**
 * Declares `body(name, { split, slow })` for each backend. A software adapter is slow, and so is any adapter whose
 * bindings leave room for only a few workers. Those get smaller graphs, which such bindings still split.
 */
export function describeMining(title, body) {
  const declare = (name, { split }) => body(name, { split, slow: split || isSoftware(name) });
  describeOnBackends(title, declare, { smallBinding: 1 << 16 });
}
