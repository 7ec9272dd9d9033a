import { describeOnBackends, isSoftware } from './backends.ts';

/**
 * Declares `body(name, { split, slow })` for each backend. A software adapter is slow, and gets smaller graphs. Its
 * small bindings shrink with them, so that they still split.
 */
export function describeMining(title, body) {
  const smallBinding = isSoftware('webgpu') ? 1 << 16 : 1 << 20;
  describeOnBackends(title, (name, { split }) => body(name, { split, slow: isSoftware(name) }), {
    smallBinding,
  });
}
