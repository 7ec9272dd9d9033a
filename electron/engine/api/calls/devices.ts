import { z } from 'zod';
import { backendChoiceSchema } from '../../../common/backend/device.ts';
import { listBackends, openBackend } from '../../devices/backends.ts';
import { measureSpeeds } from '../../devices/speed-test.ts';
import { sparkAvailability } from '../../runs/spark/program.ts';
import { call, job } from '../call.ts';

export const devicesCalls = {
  /** This computer's backends, and then the other executors. */
  list: call(z.void()).both(
    'queries',
    () => listBackends(),
    async (_, { engine, work }) => [...(await work({})), sparkAvailability(engine.spark)],
  ),

  speedTest: job('Testing the speed', backendChoiceSchema).work('queries', async (choice, { monitor }) => {
    const { backend } = await openBackend(choice);
    return measureSpeeds(backend, monitor).finally(() => backend.close());
  }),
};
