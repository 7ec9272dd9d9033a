import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { InputError, WeftError } from '../../../common/errors.ts';
import { asSentence } from '../../../common/format.ts';
import type { Monitor } from '../../../common/progress.ts';
import { checkSettings, type SparkSettings } from '../../../common/spark/settings.ts';
import { JOB_SCRIPT, RESULT_FILE } from './bundle.ts';
import { SparkLog } from './log.ts';
import { findProgram, isProgram } from './program.ts';

const POLL_MS = 25;
/** For the driver to tell its cluster that it is going. A cluster that is not told sees the connection close. */
const GRACE_MS = 600;
const LAST_WAIT_MS = 200;
const EVENT_MARK = '@weft ';

const eventSchema = z.union([
  z.object({ stage: z.string().max(200), fraction: z.number().min(0).max(1) }),
  z.object({ failure: z.string(), refused: z.boolean() }),
]);
type JobEvent = z.infer<typeof eventSchema>;

function eventOf(line: string): JobEvent | undefined {
  try {
    return line.startsWith(EVENT_MARK)
      ? eventSchema.parse(JSON.parse(line.slice(EVENT_MARK.length)))
      : undefined;
  } catch {
    return undefined;
  }
}

/** Throws now what submitting would throw, so that no job is prepared first. */
export function requireSpark(settings: SparkSettings): string {
  checkSettings(settings);
  const found = findProgram(settings);
  if ('file' in found) return found.file;
  throw new InputError(
    `The spark backend is not available. ${found.problem}. Name spark-submit on the Devices page or with --spark-submit.`,
  );
}

function environmentFor(program: string, folder: string): NodeJS.ProcessEnv {
  const own = path.dirname(program);
  // A Spark from pip or conda works only with the Python beside it, whose environment may not be active.
  const PATH = isProgram(path.join(own, 'python3'))
    ? `${own}${path.delimiter}${process.env.PATH ?? ''}`
    : process.env.PATH;
  return { ...process.env, PATH, WEFT_SCRATCH: folder };
}

/** The script, its JVM and that one's Python are one process group. Python workers end with the JVM. */
async function endGroup({ pid }: ChildProcess): Promise<void> {
  const reaches = (signal: NodeJS.Signals | 0): boolean => {
    try {
      return pid !== undefined && process.kill(-pid, signal);
    } catch {
      return false;
    }
  };
  for (const [signal, patience] of [
    ['SIGTERM', GRACE_MS],
    ['SIGKILL', LAST_WAIT_MS],
  ] as const) {
    if (!reaches(signal)) return;
    const deadline = performance.now() + patience;
    while (reaches(0) && performance.now() < deadline) await sleep(POLL_MS);
  }
}

/** A Weft that is killed cannot stop its job. This sees its pipe close, and does. It is given only a number. */
function guard({ pid }: ChildProcess): ChildProcess | undefined {
  if (pid === undefined) return undefined;
  const script = 'read line; kill -TERM "-$0"; sleep 1; kill -KILL "-$0"';
  const watcher = spawn('/bin/sh', ['-c', script, String(pid)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  return watcher.on('error', () => {});
}

/** Returns how it ended, if not well. By then, none of its processes is left. */
async function supervise(
  child: ChildProcess,
  { cancel }: Monitor,
  onLine: (line: string) => void,
): Promise<string | undefined> {
  let ending: { problem?: string } | undefined;
  child.on('error', (error) => (ending ??= { problem: `could not be started (${error.message})` }));
  child.on('exit', (status, signal) => {
    ending ??= {
      problem: signal ? `was stopped by ${signal}` : status === 0 ? undefined : `ended with status ${status}`,
    };
  });
  const streams = [child.stdout, child.stderr].filter((stream) => stream !== null);
  const drained = streams.map((input) => once(createInterface({ input }).on('line', onLine), 'close'));
  const watcher = guard(child);
  while (!ending && !cancel.cancelled) await sleep(POLL_MS);
  await endGroup(child);
  watcher?.kill('SIGKILL');
  await Promise.race([Promise.allSettled(drained), sleep(cancel.cancelled ? 0 : GRACE_MS)]);
  for (const stream of streams) stream.destroy();
  cancel.throwIfCancelled();
  return ending?.problem;
}

/** Runs the bundle in `folder`, passing each word as it is, and returns its result's file. */
export async function submit(folder: string, settings: SparkSettings, monitor: Monitor): Promise<string> {
  const program = requireSpark(settings);
  const words = [
    ...(settings.master === undefined ? [] : ['--master', settings.master]),
    ...['--deploy-mode', 'client'],
    ...settings.conf.flatMap((setting) => ['--conf', setting]),
    JOB_SCRIPT,
  ];
  const log = new SparkLog();
  try {
    monitor.report({ stage: 'Starting Spark' });
    const env = environmentFor(program, folder);
    const child = spawn(program, words, {
      cwd: folder,
      env,
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    let told: Extract<JobEvent, { failure: string }> | undefined;
    const problem = await supervise(child, monitor, (line) => {
      const event = eventOf(line);
      if (event && 'failure' in event) told = event;
      else if (event) monitor.report({ ...event, stage: log.clean(event.stage) });
      else if (line.trim() !== '') log.add(line);
    });
    const file = path.join(folder, RESULT_FILE);
    if (told?.refused) throw new InputError(log.clean(told.failure));
    if (!told && !problem && existsSync(file)) return file;
    const cause = told
      ? `Spark failed: ${log.clean(told.failure)}`
      : `spark-submit ${problem ?? 'left no result'}`;
    throw new WeftError('internal', log.explain(told ? asSentence(cause) : `${cause}.`));
  } finally {
    log.close();
  }
}
