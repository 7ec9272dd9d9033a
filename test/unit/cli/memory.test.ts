import { existsSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { weft, weftResult } from '../../support/cli.ts';
import { manyRatings } from '../../support/many-ratings.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const at = useTemporaryFolder();

it('estimates a run, refuses one that cannot fit, and keeps to the limit that the refusal names', async () => {
  writeFileSync(at('ratings.csv'), manyRatings());
  const als = ['als', at('ratings.csv'), '--backend', 'cpu', '--factors', 4, '--iterations', 2];

  const refused = await weft(...als, '--memory-limit', '50kB', '--project', at('refused.weft'));
  expect([refused.status, refused.stdout, existsSync(at('refused.weft'))]).toEqual([2, '', false]);
  const [, least] =
    /needs at least (.+?B) of working memory, for the model \(.+B\).* the memory limit is 50 kB/.exec(
      refused.stderr,
    );

  const limit = ['--memory-limit', least];
  expect(await weftResult(...als, ...limit, '--estimate')).toMatchObject({
    outOfCore: true,
    deviceBytes: 1000 * parseFloat(least),
  });
  const limited = await weft(...als, ...limit, '--json');
  expect(limited.stderr).toMatch(
    new RegExp(`About .+B of memory. The working arrays keep within ${least}[^]*Computed in`),
  );
  expect(JSON.parse(limited.stdout).result.testRmse).toBeCloseTo((await weftResult(...als)).testRmse, 6);
});
