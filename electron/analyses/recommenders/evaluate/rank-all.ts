import type { FactorModel } from '../../../common/backend/als-ops.ts';
import type { Backend } from '../../../common/backend/backend.ts';
import { uploadChunk } from '../../../common/backend/upload-chunk.ts';
import type { ImplicitResult, Ranking } from './results.ts';
import type { Session } from '../../analysis.ts';
import type { RatingsProfile } from '../split/views.ts';
import { Groups } from './groups.ts';
import type { Catalogue, RankingTest } from './ranking-test.ts';

export const UNRANKED: Ranking = {
  precision: null,
  recall: null,
  ndcg: null,
  map: null,
  hitRate: null,
  coverage: null,
};

/** The metrics over every test user, and where the hits lie. */
export async function rankAll(
  session: Session,
  model: FactorModel,
  k: number,
  test: RankingTest,
  catalogue: Catalogue,
): Promise<Ranking & Pick<ImplicitResult, 'diagnostics'>> {
  const [byUser, byItem] = [new Groups(), new Groups()];
  let ranked = 0;
  const ranking = await test.score(session.backend, model, k, test.users, (user, hits, relevant) => {
    if (ranked++ % 4096 === 0)
      session.report({
        stage: `Ranking: ${Math.floor((100 * ranked) / test.users.length)}% of the users`,
        fraction: 1,
      });
    for (const item of relevant) {
      const found = Number(hits.includes(item));
      byUser.addByActivity(catalogue.userCounts[user]!, found);
      byItem.addByActivity(catalogue.itemCounts[item]!, found);
    }
  });
  const [byUserActivity, byItemActivity] = [byUser, byItem].map((groups) =>
    groups.means(([found]) => ({ found })),
  );
  return { ...ranking, diagnostics: { byUserActivity: byUserActivity!, byItemActivity: byItemActivity! } };
}

export async function catalogueOf({ backend, scope }: Session, profile: RatingsProfile): Promise<Catalogue> {
  const itemCounts = profile.itemCounts.read();
  const trained = scope.own(await uploadChunk(backend, 'uint8', Uint8Array.from(itemCounts, Math.sign)));
  return { userCounts: profile.userCounts.read(), itemCounts, trained };
}

/** The metrics of giving everyone the most popular items. */
export function rankPopular(backend: Backend, k: number, test: RankingTest): Promise<Ranking> {
  return test.score(backend, undefined, k, test.users);
}
