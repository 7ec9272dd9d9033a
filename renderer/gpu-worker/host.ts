import { GPU_CHANNEL } from '../../electron/common/bridge.ts';

/** Gives each port that the engine sends a Web Worker of its own, so that no device's work runs on this thread. */
export function hostGpuWorkers(): void {
  window.addEventListener('message', ({ source, data, ports }) => {
    if (source !== window || data !== GPU_CHANNEL) return;
    new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }).postMessage(null, [...ports]);
  });
}
