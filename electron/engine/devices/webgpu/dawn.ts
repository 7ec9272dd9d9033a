// WebGPU in plain Node, through the optional `webgpu` package.
import { readFileSync } from 'node:fs';
import module from 'node:module';
import { WeftError } from '../../../common/errors.ts';
import type { DeviceKernels, GpuEntry, GpuOptions } from '../../../webgpu/device-kernels.ts';
import { callAddon } from '../native/addon.ts';
import { withNaps } from './napping.ts';

/** Not a literal, so that neither the bundler nor the compiler needs the package. */
const PACKAGE: string = 'webgpu';

let entry: Promise<GpuEntry> | undefined;

/** Does for the sources what Vite does for a bundle. Shaders must be imported after this, and so dynamically. */
function loadShadersAsText(): void {
  if (!import.meta.url.endsWith('.ts')) return;
  module.registerHooks({
    load(url, context, next) {
      if (!url.endsWith('.wgsl?raw')) return next(url, context);
      const source = `export default ${JSON.stringify(readFileSync(new URL(url), 'utf8'))}`;
      return { format: 'module', source, shortCircuit: true };
    },
  });
}

async function load(): Promise<GpuEntry> {
  if (process.versions.electron) throw new WeftError('device', 'In the app, WebGPU needs an open window');
  loadShadersAsText();
  try {
    const dawn = (await import(/* @vite-ignore */ PACKAGE)) as { create(options: string[]): GPU };
    const gpu = dawn.create(process.env.WEFT_DAWN?.split(' ') ?? []);
    return {
      requestAdapter: (options) =>
        callAddon('callQuietly', undefined, { body: () => gpu.requestAdapter(options) }),
    };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const problem = code === 'ERR_MODULE_NOT_FOUND' ? 'is not installed' : `did not load: ${message}`;
    throw new WeftError('device', `The optional package "webgpu" ${problem}`);
  }
}

/** One for the thread, and kept: Dawn's devices do not survive its collection. */
export function loadDawn(): Promise<GpuEntry> {
  return (entry ??= load());
}

export async function openDawn(options: GpuOptions): Promise<DeviceKernels> {
  const gpu = await loadDawn();
  const { openDeviceKernels } = await import('../../../webgpu/kernels.ts');
  return withNaps(await openDeviceKernels(gpu, options));
}
