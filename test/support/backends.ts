import { afterAll, beforeAll, describe, it } from 'vitest';
import { listBackends, openBackend } from '../../electron/engine/devices/backends.ts';
import { instructionSets, openCpu } from '../../electron/engine/devices/native/native-backend.ts';
import { excuses } from '../../resources/scripts/excuses.ts';

// `webgpu-split` is WebGPU at the default limits, without optional features, and with small bindings.
const wanted = process.env.WEFT_TEST_BACKENDS?.split(',');
const ALL_VARIANTS = ['cuda', 'webgpu', 'webgpu-split', 'cpu'];
const variants = wanted ?? ALL_VARIANTS;
const backends = await listBackends([...new Set(variants.map((variant) => variant.split('-')[0]))]);

/** Whether `name` is a software adapter, which is too slow for the largest cases. */
export function isSoftware(name) {
  return backends.some((backend) => backend.name === name && backend.software);
}

function forceSplit(bindingBytes) {
  const before = process.env.WEFT_WEBGPU ?? '';
  beforeAll(() => void (process.env.WEFT_WEBGPU = `default-limits,no-features,binding=${bindingBytes}`));
  afterAll(() => void (process.env.WEFT_WEBGPU = before));
}

/**
 * Declares `body(name, { split })` once for each backend. One that this machine lacks is reported as skipped, with
 * the reason, unless WEFT_TEST_BACKENDS names it: then it fails. Choose a `smallBinding` that splits the file's data.
 */
export function describeOnBackends(title, body, { smallBinding = 1 << 20 } = {}) {
  for (const variant of ALL_VARIANTS.filter((variant) => !variants.includes(variant)))
    it.skip(`${title} on ${variant}: ${excuses.noDevice} (not asked for)`, () => {});
  for (const variant of variants) {
    const { name, available, reason } = backends.find((backend) => variant.startsWith(backend.name));
    const split = variant !== name;
    if (available || wanted) {
      describe(`${title} on ${variant}`, () => {
        if (split) forceSplit(smallBinding);
        body(name, { split });
      });
    } else it.skip(`${title} on ${variant}: ${excuses.noDevice} (${reason})`, () => {});
  }
}

/** Declares `body(device, { name, split })` for each backend, and for each of the CPU's instruction sets. `device()` is open in tests. */
export function describeOnDevices(title, body, options) {
  const declare = (open, variant) => {
    let backend;
    beforeAll(async () => {
      backend = await open();
    });
    afterAll(() => backend.close());
    body(() => backend, variant);
  };
  describeOnBackends(
    title,
    (name, { split }) => {
      const variant = { name, split };
      if (name !== 'cpu') return declare(async () => (await openBackend({ backend: name })).backend, variant);
      for (const [isa, label] of Object.entries(instructionSets)) {
        const probe = openCpu({ isa });
        probe.close();
        if (probe.device.includes(`${label})`))
          describe(label, () => declare(() => openCpu({ isa }), variant));
        else it.skip(`${label}: ${excuses.noDevice}`, () => {});
      }
    },
    options,
  );
}

/** Declares `body()` once, for tests that open WebGPU in their own way. */
export function describeOnWebGpu(title, body) {
  const { available, reason } = backends.find(({ name }) => name === 'webgpu') ?? {};
  if (!variants.includes('webgpu'))
    return it.skip(`${title} on webgpu: ${excuses.noDevice} (not asked for)`, () => {});
  if (available || wanted) describe(`${title} on webgpu`, body);
  else it.skip(`${title} on webgpu: ${excuses.noDevice} (${reason})`, () => {});
}
