import type { BackendChoice } from '../../common/backend/device.ts';
import { callAddon } from './native/addon.ts';

/**
 * CUDA takes a third of a second to start, which it can do while a file is read. Without a choice only the driver
 * starts, and takes no memory on any card.
 */
export function wakeDevice(choice?: BackendChoice): void {
  if (choice && choice.backend !== 'auto' && choice.backend !== 'cuda') return;
  callAddon('wakeCuda', undefined, { ordinal: choice ? (choice.devices?.[0] ?? choice.gpu ?? 0) : -1 });
}
