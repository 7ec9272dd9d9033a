import { startSpareWorker } from '../engine/api/spare-worker.ts';

startSpareWorker();
process.exitCode = await (await import('./program.ts')).main();
