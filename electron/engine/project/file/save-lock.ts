import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { rm, utimes } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { WeftError } from '../../../common/errors.ts';
import type { Monitor } from '../../../common/progress.ts';
import { WAITING_FOR_LOCK } from '../../../common/project/state.ts';
import { isGone, isOnThisMachine, readOwner, thisProcess } from '../../../system/owner.ts';
import { systemCode } from '../../../system/file-errors.ts';

const HEARTBEAT_MS = 5000;
/** For a holder that cannot be asked whether it lives, such as one on another machine. */
const SILENCE_MS = 60_000;
/** For a holder that died between making the file and filling it. */
const UNSIGNED_MS = 2000;
const RETRY_MS = 50;

/** Reported again and again for as long as a save waits. */

function isStale(lock: string): boolean {
  const owner = readOwner(lock);
  const touched = statSync(lock, { throwIfNoEntry: false })?.mtimeMs;
  if (touched === undefined) return false;
  if (owner && isOnThisMachine(owner) && isGone(owner)) return true;
  return Date.now() - touched > (owner ? SILENCE_MS : UNSIGNED_MS);
}

function tryToTake(lock: string, signature: string): boolean {
  let descriptor: number;
  try {
    descriptor = openSync(lock, 'wx');
  } catch (error) {
    if (systemCode(error) === 'EEXIST') return false;
    throw error;
  }
  try {
    writeFileSync(descriptor, signature);
    return true;
  } catch (error) {
    rmSync(lock, { force: true });
    throw error;
  } finally {
    closeSync(descriptor);
  }
}

/**
 * Lets one save of `file` go on at a time, waiting for any other. A lock can be broken by mistake (its holder
 * may only be suspended), so `body` calls `confirm` just before the step that cannot be taken back.
 */
export async function withSaveLock<T>(
  file: string,
  monitor: Monitor,
  body: (confirm: () => void) => Promise<T>,
): Promise<T> {
  const lock = `${file}.weft-lock`;
  const signature = JSON.stringify({ ...thisProcess(), token: randomUUID() });
  const isHeld = (): boolean => {
    try {
      return readFileSync(lock, 'utf8') === signature;
    } catch {
      return false;
    }
  };

  while (!tryToTake(lock, signature)) {
    monitor.cancel.throwIfCancelled();
    if (isStale(lock)) {
      rmSync(lock, { force: true });
    } else {
      monitor.report({ stage: WAITING_FOR_LOCK });
      await sleep(RETRY_MS);
    }
  }
  const heartbeat = setInterval(
    () => utimes(lock, new Date(), new Date()).catch(() => undefined),
    HEARTBEAT_MS,
  );
  try {
    return await body(() => {
      if (!isHeld()) throw new WeftError('storage', `Another program began to save ${file}. Save again.`);
    });
  } finally {
    clearInterval(heartbeat);
    // A lock that stays behind goes stale, and must not turn a finished save into a failed one.
    if (isHeld()) await rm(lock, { force: true }).catch(() => undefined);
  }
}
