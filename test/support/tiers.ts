// The soak tier holds what is too long for CI. Outside it, those tests are still reported, as skipped.
import { describe, it } from 'vitest';
import { excuses } from '../../resources/scripts/excuses.ts';

const isSoak = Boolean(process.env.WEFT_SOAK);

function inSoakIf(declare) {
  return (isLong) =>
    isLong && !isSoak ? (title, ...rest) => declare.skip(`${title}: ${excuses.soak}`, ...rest) : declare;
}

/** `itInSoakIf(isLong)(title, body)` is `it`, for a test that is too long on some backends. */
export const itInSoakIf = inSoakIf(it);
export const describeInSoakIf = inSoakIf(describe);
