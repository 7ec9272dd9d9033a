// What the analyst waits for beside the kernels: preparing the graph, and whole first runs.
import { spawnSync } from 'node:child_process';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { withScope } from '../../electron/common/backend/scope.ts';
import { Host } from '../../electron/engine/devices/native/host.ts';
import { openCpu } from '../../electron/engine/devices/native/native-backend.ts';
import { executeRun } from '../../electron/engine/runs/execute-run.ts';
import { Workspace } from '../../electron/engine/runs/workspace.ts';
import { pairsOf, simpleGraph } from '../../electron/engine/devices/native/pair-list.ts';
import { median, timed } from './measure.ts';

const TRIALS = 3;
/** A first run that takes longer than this is made only once. */
const MS_WORTH_REPEATING = 500;

/** The median of each time that `measure` gives, or undefined if it gives none. */
async function medians(measure) {
  const trials = [];
  while (trials.length < TRIALS) trials.push(await measure());
  const medianOf = (key) => [key, median(trials.map((trial) => trial[key]))];
  return trials[0] && Object.fromEntries(Object.keys(trials[0]).map(medianOf));
}

async function prepareOnDevice({ backend, dataset }) {
  if (backend.name !== 'cuda') return undefined;
  const { rows: vertices, from, to } = pairsOf(dataset);
  const marks = [performance.now()];
  const onProgress = () => marks.push(performance.now());
  const graph = await backend.scale.rankEdges({ vertices, from, to, onProgress });
  if (!graph) return undefined;
  const ranking = performance.now() - marks[2];
  backend.release(graph);
  return { transfer: marks[1] - marks[0], simple: marks[2] - marks[1], ranking };
}

/** The transfer is what ranking for a GPU takes over ranking for the CPU. */
function prepareOnHost({ backend, dataset }, cpu, host) {
  return withScope(cpu, async (scope) => {
    const simple = await timed(() => simpleGraph(host, pairsOf(dataset)));
    const graph = scope.own(simple.value.adjacency);
    const rankFor = async (device) => {
      const { value, ms } = await timed(() => device.rankGraph({ graph }));
      device.release(value);
      return ms;
    };
    const ranking = await rankFor(cpu);
    const transfer = backend.name === 'cpu' ? 0 : Math.max((await rankFor(backend)) - ranking, 0);
    return { transfer, simple: simple.ms, ranking };
  });
}

/** The milliseconds of each step, for each place where the session's backend can have its graph prepared. */
export async function timePreparation(session, threads) {
  const [cpu, host] = [openCpu({ threads }), new Host(threads)];
  try {
    const device = await medians(() => prepareOnDevice(session));
    return { ...(device && { device }), host: await medians(() => prepareOnHost(session, cpu, host)) };
  } finally {
    cpu.close();
    host.close();
  }
}

/** From the open project to the finished run, with no backend open and nothing kept from earlier work. */
export async function timeFirstRun(sandbox, dataset, analysis, parameters) {
  const trials = [];
  do {
    sandbox.workspace.close();
    trials.push(await timed(() => sandbox.run(dataset, analysis, parameters)));
  } while (trials.length < TRIALS && trials[0].ms < MS_WORTH_REPEATING);
  return { run: trials[0].value, ms: median(trials.map(({ ms }) => ms)) };
}

/** The same run in a process of its own, which also starts Node and the driver. */
export async function timeProcess(sandbox, run) {
  const order = JSON.stringify({ project: { ...sandbox.project.snapshot(), runs: [] }, run });
  const args = [...process.execArgv, process.argv[1], 'counting', '--execute', order];
  const { value, ms } = await timed(() => spawnSync(process.execPath, args, { encoding: 'utf8' }));
  if (value.status !== 0) throw new Error(`The run's own process failed: ${value.stderr}`);
  return { result: JSON.parse(value.stdout), ms };
}

/** What the process of `timeProcess` does. */
export async function executeOrder(order) {
  const { project, run } = JSON.parse(order);
  const workspace = new Workspace();
  const context = { workspace, monitor: { cancel: new CancelFlag(), report() {} }, emit() {} };
  console.log(JSON.stringify((await executeRun({ project, run }, context)).result));
  workspace.close();
}
