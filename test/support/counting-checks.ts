import assert from 'node:assert/strict';
import { it } from 'vitest';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { meterProcessorTime } from './processor-time.ts';
import { describeWithData, readGraph, readJson } from './real-data.ts';

/** Declares a test for each real graph, or each small one, which calls `check(dataset, its expected counts)`. */
export function describeReferenceGraphs(sandbox, check, onlySmall) {
  const large = onlySmall ? [] : ['facebook', 'email-enron', 'ca-hepph', 'hprd'];
  describeWithData('real graphs', () => {
    for (const name of [...large, 'ca-grqc', 'citeseer']) {
      it(`reproduces the counts of ${name}`, async () => {
        const expected = readJson('graphs/expected.json').graphs[name];
        await check(sandbox().addGraph(...readGraph(`graphs/${expected.files[0]}`)), expected);
      });
    }
  });
}

/** Cancels `start(observer)` at the first report that `isTime`, and checks that at most a second's work follows. */
export async function assertCancels(start, isTime) {
  const cancel = new CancelFlag();
  let assertWorkWithin;
  const report = (progress) => {
    if (cancel.cancelled || !isTime(progress)) return;
    assertWorkWithin = meterProcessorTime();
    cancel.cancel();
  };
  await assert.rejects(start({ cancel, report }), { code: 'cancelled' });
  assertWorkWithin(1);
}
