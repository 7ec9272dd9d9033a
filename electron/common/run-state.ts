import type { RunRecord } from './run.ts';

export function isActive({ status }: RunRecord): boolean {
  return status === 'queued' || status === 'running';
}

export function canResume(run: RunRecord): boolean {
  return run.status !== 'done' && !isActive(run);
}
