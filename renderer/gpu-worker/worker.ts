// Holds one WebGPU device for one of the engine's workers, and ends when that lets go of it.
import '../no-eval.ts';
import { openDeviceKernels } from '../../electron/webgpu/kernels.ts';
import { DeviceServer } from '../../electron/webgpu/port/device-server.ts';
import type { ToDevice } from '../../electron/webgpu/port/protocol.ts';

function serve(port: MessagePort): void {
  const server = new DeviceServer(
    (options) => openDeviceKernels(navigator.gpu, options),
    (message) => port.postMessage(message),
  );
  port.onmessage = ({ data }: MessageEvent<ToDevice>) => server.receive(data);
  // This event is Electron's own.
  port.addEventListener('close', () => void server.close().finally(() => self.close()));
}

self.addEventListener('message', ({ ports }) => serve(ports[0]!), { once: true });
