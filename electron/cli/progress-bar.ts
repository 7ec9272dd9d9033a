import { formatEstimate } from '../common/count-estimate.ts';
import { formatCount, formatSeconds } from '../common/format.ts';
import type { Progress } from '../common/progress.ts';
import { printable } from './terminal.ts';

const BAR_WIDTH = 24;
const CLEAR_LINE = '\r\x1b[2K';

/** One line on standard error, drawn only when that is a terminal. */
export class ProgressBar {
  #drawn = false;

  show({ stage, fraction, count, estimate }: Progress, secondsLeft?: number): void {
    if (!process.stderr.isTTY || process.env.TERM === 'dumb') return;
    const filled = Math.round(Math.min(1, Math.max(0, fraction ?? 0)) * BAR_WIDTH);
    const parts = [
      fraction !== undefined && `${'█'.repeat(filled).padEnd(BAR_WIDTH, '░')} ${Math.floor(fraction * 100)}%`,
      printable(stage),
      estimate ? formatEstimate(estimate) : count !== undefined && `${formatCount(count)} found`,
      secondsLeft !== undefined && `${formatSeconds(Math.ceil(secondsLeft))} left`,
    ];
    // A line that wraps cannot be cleared.
    const width = (process.stderr.columns || 80) - 1;
    process.stderr.write(CLEAR_LINE + parts.filter(Boolean).join('  ').slice(0, width));
    this.#drawn = true;
  }

  clear(): void {
    if (this.#drawn) process.stderr.write(CLEAR_LINE);
    this.#drawn = false;
  }
}
