import type { BackendChoice } from '../../../common/backend/device.ts';
import { openBackend } from '../../devices/backends.ts';
import { measureSpeeds } from '../../devices/speed-test.ts';
import type { Tasks } from './task.ts';

export const devicesTasks = {
  async speedTest(choice: BackendChoice, { monitor }) {
    const { backend } = await openBackend(choice);
    try {
      return await measureSpeeds(backend, monitor);
    } finally {
      backend.close();
    }
  },
} satisfies Tasks;
