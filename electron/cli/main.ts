import { startSpareWorker, wakeDriver } from '../engine/api/spare-worker.ts';
import { willUseGpu } from './will-use-gpu.ts';

startSpareWorker();
if (willUseGpu(process.argv.slice(2))) wakeDriver();
process.exitCode = await (await import('./program.ts')).main();
