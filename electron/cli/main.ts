import { startSpareWorker } from '../engine/api/workers/spare.ts';

startSpareWorker();
process.exitCode = await (await import('./program.ts')).main();
