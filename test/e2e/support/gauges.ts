// What the app holds, and how long it keeps its user waiting, measured so that a busy machine changes neither.
import { readdirSync, readFileSync, readlinkSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from './app.ts';

const LONGEST_TASK_MS = 100;
const WINDOW_THREADS = { CrRendererMain: 'page', CrBrowserMain: 'main' };

/**
 * Traces `work`, and gives the longest task of the page's thread and of the main thread in ms: `cpu` is the thread's
 * own time, and `wall` includes waiting for a core.
 */
async function longestTasks(app, folder, work) {
  const file = path.join(folder, 'trace.json');
  await app.electron.evaluate(({ contentTracing }) =>
    contentTracing.startRecording({ included_categories: ['toplevel'], excluded_categories: ['*'] }),
  );
  await work();
  await app.electron.evaluate(({ contentTracing }, file) => contentTracing.stopRecording(file), file);
  const { traceEvents } = JSON.parse(readFileSync(file, 'utf8'));
  rmSync(file);
  const threads = new Map(
    traceEvents
      .filter(({ name }) => name === 'thread_name')
      .map(({ pid, tid, args }) => [`${pid} ${tid}`, WINDOW_THREADS[args.name]]),
  );
  const longest = {};
  for (const { pid, tid, dur, tdur } of traceEvents) {
    const thread = threads.get(`${pid} ${tid}`);
    if (!thread || tdur === undefined) continue;
    const { cpu, wall } = longest[thread] ?? { cpu: 0, wall: 0 };
    longest[thread] = { cpu: Math.max(cpu, tdur / 1000), wall: Math.max(wall, dur / 1000) };
  }
  return longest;
}

/** The longest tasks are also left in the test's annotations. */
export async function expectNoStall(app, folder, work, mostMs = LONGEST_TASK_MS) {
  const longest = await longestTasks(app, folder, work);
  test.info().annotations.push({ type: 'longest tasks', description: JSON.stringify(longest) });
  for (const thread of Object.values(WINDOW_THREADS))
    expect.soft(longest[thread].cpu, `The ${thread} thread's longest task`).toBeLessThan(mostMs);
}

function openFiles(pid) {
  return readdirSync(`/proc/${pid}/fd`).flatMap((fd) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${fd}`);
    } catch {
      return []; // Closed since it was listed.
    }
  });
}

/** What the main process, which has the engine's workers, and the page hold now. Needs Linux's /proc. */
export async function holdings(app) {
  const pid = await app.electron.evaluate(() => process.pid);
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const field = (name) => Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(status)[1]);
  const files = openFiles(pid);
  const mappings = readFileSync(`/proc/${pid}/maps`, 'utf8').split('\n');
  const session = await app.page.context().newCDPSession(app.page);
  await session.send('HeapProfiler.collectGarbage');
  const { usedSize } = await session.send('Runtime.getHeapUsage');
  const { nodes } = await session.send('Memory.getDOMCounters');
  await session.detach();
  return {
    threads: field('Threads'),
    handles: files.length,
    projectFiles: [...files, ...mappings].filter((name) => name.includes('/user-data/working/')),
    megabytes: field('VmRSS') / 1024,
    pageMegabytes: usedSize / 2 ** 20,
    pageNodes: nodes,
  };
}
