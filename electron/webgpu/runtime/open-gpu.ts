import { InputError, WeftError } from '../../common/errors.ts';
import type { GpuEntry, GpuFacts, GpuOptions } from '../device-kernels.ts';
import { Gpu } from './gpu.ts';

const RAISED_LIMITS = [
  'maxBufferSize',
  'maxStorageBufferBindingSize',
  'maxStorageBuffersPerShaderStage',
  'maxComputeWorkgroupStorageSize',
  'maxComputeInvocationsPerWorkgroup',
  'maxComputeWorkgroupSizeX',
] as const;
const USED_FEATURES = ['shader-f16'] as const;
const LEAST_BINDING_BYTES = 1024;
const MOST_BINDING_BYTES = 2 ** 30;

function nameOf({ description, device, vendor, architecture }: GPUAdapterInfo): string {
  // Dawn spells the card's name in `device`, and Chromium gives a number there or nothing.
  const card = /^(0x[\da-f]+)?$/i.test(device) ? description : device.replaceAll('-', ' ').trim();
  return card || `${vendor} ${architecture}`.trim() || 'Unnamed adapter';
}

function isSoftware(adapter: GPUAdapter): boolean {
  const { info } = adapter;
  // Chromium 130 has the flag on the adapter.
  const flagged = info.isFallbackAdapter || Reflect.get(adapter, 'isFallbackAdapter') === true;
  const words = `${info.architecture} ${info.device} ${info.description}`;
  return flagged || /llvmpipe|lavapipe|swiftshader|software|basic.render/i.test(words);
}

function factsOf(adapter: GPUAdapter, { limits, features }: GPUDevice, options: GpuOptions): GpuFacts {
  const most = Math.min(
    limits.maxStorageBufferBindingSize,
    limits.maxBufferSize,
    options.bindingBytes ?? Infinity,
    MOST_BINDING_BYTES,
  );
  return {
    device: nameOf(adapter.info),
    software: isSoftware(adapter),
    f16: features.has('shader-f16'),
    bindingBytes: 2 ** (31 - Math.clz32(most)),
    storageBuffers: limits.maxStorageBuffersPerShaderStage,
    workgroupBytes: limits.maxComputeWorkgroupStorageSize,
    workgroupThreads: Math.min(limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX),
  };
}

/** Where a browser gives null, Dawn may throw. */
async function requestAdapter(entry: GpuEntry): Promise<GPUAdapter | null> {
  try {
    return await entry.requestAdapter({ powerPreference: 'high-performance' });
  } catch (error) {
    throw new WeftError('device', `No WebGPU adapter was found: ${(error as Error).message.trim()}`);
  }
}

export async function openGpu(entry: GpuEntry | undefined, options: GpuOptions = {}): Promise<Gpu> {
  if (!((options.bindingBytes ?? Infinity) >= LEAST_BINDING_BYTES))
    throw new InputError(`A WebGPU binding must hold at least ${LEAST_BINDING_BYTES} bytes`);
  if (!entry) throw new WeftError('device', 'WebGPU is turned off on this system');
  const adapter = await requestAdapter(entry);
  if (!adapter) throw new WeftError('device', 'No WebGPU adapter was found');
  if (isSoftware(adapter) && !options.allowSoftware) {
    const name = nameOf(adapter.info);
    throw new WeftError('device', `The only adapter, ${name}, is software, and slower than the CPU backend`);
  }
  const limits = options.defaultLimits ? [] : RAISED_LIMITS;
  const device = await adapter
    .requestDevice({
      requiredLimits: Object.fromEntries(limits.map((name) => [name, adapter.limits[name]])),
      requiredFeatures: USED_FEATURES.filter((name) => !options.noFeatures && adapter.features.has(name)),
    })
    .catch((error: Error) => {
      throw new WeftError('device', `${nameOf(adapter.info)} could not be opened: ${error.message}`);
    });
  return new Gpu(device, factsOf(adapter, device, options), options.memoryBytes);
}
