// What every model of the catalogue must do. A model's own arithmetic is held to a reference in its own tests.
import assert from 'node:assert/strict';
import { afterAll, beforeAll, describe, it } from 'vitest';
import { asRows } from '../../electron/common/table-batches.ts';
import { topListsTable } from '../../electron/analyses/recommenders/questions/every-user.ts';
import { itemMap } from '../../electron/analyses/recommenders/questions/item-map.ts';
import { history } from '../../electron/analyses/recommenders/questions/lookup.ts';
import { pairScorer } from '../../electron/analyses/recommenders/questions/pairs.ts';
import { recommend, recommendToNewUser } from '../../electron/analyses/recommenders/questions/recommend.ts';
import { similarItems } from '../../electron/analyses/recommenders/questions/similar.ts';
import { modelSpecs } from '../../electron/analyses/recommenders/recommenders.ts';
import { planRefit } from '../../electron/analyses/recommenders/refit.ts';
import { specOf } from '../../electron/analyses/specs.ts';
import { askModel } from '../support/ask-model.ts';
import { describeOnBackends, isSoftware } from '../support/backends.ts';
import { timedRatings } from '../support/sparse-ratings.ts';
import { Sandbox } from '../support/sandbox.ts';

const ids = (count) => Array.from({ length: count }, (_, at) => String(at));
const idsOf = ({ items }) => items.map(({ id }) => id);
const rows = timedRatings();
const itemsOf = (user) => rows.filter((row) => String(row[0]) === user).map((row) => String(row[1]));
const SMALL = {
  factors: 4,
  iterations: 3,
  epochs: 2,
  embedding: 4,
  hidden: 8,
  output: 4,
  arithmetic: 'float32',
};

const part = (model, weight) => {
  const small = Object.entries(SMALL).filter(
    ([name]) => name in specOf({ analysis: model }).parameters.shape,
  );
  return { model, weight, parameters: Object.fromEntries(small) };
};
/** The search's model is a blend too. */
const cases = [
  ...modelSpecs.filter(({ forRun }) => !forRun).map(({ name }) => [name, {}]),
  ['blend', { models: [part('implicit-als', 3), part('item-neighbours', 2)] }],
  ['blend', { models: [part('als', 1), { ...part('als', 2), parameters: { factors: 2, iterations: 2 } }] }],
];

function near(found, expected) {
  assert.ok(Math.abs(found - expected) <= 2e-4, `${found} is not near ${expected}`);
}

describeOnBackends('Every model', (backend, { split }) => {
  let sandbox, dataset;
  beforeAll(() => {
    sandbox = new Sandbox({ backend });
    dataset = sandbox.addRatings(rows, { users: ids(90), items: ids(85) });
  });
  afterAll(() => sandbox.close());

  // A software adapter's two variants take every other model, and ask about fewer users.
  const users = ids(90).filter((_, at) => at % (isSoftware(backend) ? 9 : 2) === 0);
  for (const [name, own] of cases.filter((_, at) => !isSoftware(backend) || at % 2 === Number(split))) {
    const spec = specOf({ analysis: name, parameters: own, result: own.models && { parts: own.models } });
    describe(`${spec.label}, for ${spec.model.task}`, () => {
      const traits = spec.model;
      const small = Object.entries(SMALL).filter(([name]) => name in spec.parameters.shape);
      const parameters = { ...Object.fromEntries(small), ...own, validationFraction: 0.1 };
      let run;
      beforeAll(async () => {
        run = await sandbox.run(dataset, spec.name, parameters);
      });
      const ask = (question, input) => askModel(sandbox, run, question, input);
      const scoresOf = (user, items) =>
        ask(async (model) => (await pairScorer(model))({ users: items.map(() => user), items }));

      it('has the result and the abilities that its spec declares', async () => {
        spec.result.parse(run.result);
        assert.ok(Number.isFinite(spec.metrics.headline.of(run)));
        assert.equal(Number.isFinite(spec.metrics.validation.of(run)), !own.models);
        assert.equal(run.history.length > 0, !!traits.round);
        const { explain, similar, itemVectors } = await ask((model) => model.load());
        assert.deepEqual(
          [!explain, !!similar, !!itemVectors],
          [!!traits.unexplained, !!traits.hasSimilar, !!traits.hasVectors],
        );
        if (!similar) await assert.rejects(ask(similarItems, { item: '4', top: 1 }), /cannot tell/);
        if (!itemVectors) await assert.rejects(ask(itemMap, { size: 5 }), /no vectors/);
      });

      it('lists every unseen item by its score, with the untrained ones last', async () => {
        for (const user of users) {
          const answer = await ask(recommend, {
            user,
            top: 100,
            includeSeen: false,
            restriction: { minRatings: 0 },
          });
          const unseen = ids(85).filter((item) => !itemsOf(user).includes(item));
          assert.deepEqual(idsOf(answer).sort(), unseen.sort());
          assert.equal(answer.fallback === 'untrained-user', answer.user.ratings === 0);
          const pairs = await scoresOf(user, idsOf(answer));
          answer.items.forEach(({ score, ratings, untrained }, at) => {
            if (!answer.trending) near(score, answer.fallback ? ratings : pairs[at].score);
            assert.equal(untrained, ratings ? undefined : true);
            const before = answer.items[at - 1];
            if (before && !untrained) assert.ok(!before.untrained && before.score >= score);
          });
        }
        assert.equal((await ask(recommend, { user: '0', top: 100, includeSeen: true })).items.length, 85);
      });

      it('writes for every user the list that one user is given, within a restriction', async () => {
        const allow = [...ids(4), ...ids(85).slice(60)];
        for (const [request, passes] of [
          [{ top: 5 }, () => true],
          [{ top: 22, restriction: { allow, deny: ['2'] } }, ({ id }) => id !== '2' && allow.includes(id)],
          [{ top: 6, includeSeen: true, restriction: { minRatings: 3 } }, ({ ratings }) => ratings >= 3],
        ]) {
          const written = await ask(async (model) => {
            const all = [];
            for await (const batch of (await topListsTable(model, request)).batches)
              all.push(...asRows(batch));
            return all;
          });
          for (const user of users) {
            const { items, fallback } = await ask(recommend, { ...request, user });
            const own = written.filter((row) => row[0] === user);
            assert.ok(items.length === request.top && items.every(passes));
            assert.deepEqual(
              own.map((row) => row.with(3, 0)),
              items.map(({ id, untrained }, at) => [user, id, at + 1, 0, !!fallback, !!untrained]),
            );
            own.forEach((row, at) => near(row[3], items[at].score));
          }
        }
      });

      it('serves a new user, and a stranger', async () => {
        const popular = await ask(recommend, { user: 'nobody', top: 100 });
        const cold = popular.items.at(-1).id;
        const ratings = ['0', '3', '9', cold].map((item, at) => ({ item, value: 5 - at }));
        const answer = await ask(recommendToNewUser, { ratings, top: 100, includeSeen: false });
        assert.deepEqual([answer.fallback, answer.ignored, answer.items.length], [undefined, [cold], 81]);
        assert.ok(ratings.every(({ item }) => !idsOf(answer).includes(item)));
        const blank = await ask(recommendToNewUser, { ratings: [], top: 100 });
        assert.deepEqual(
          [popular.fallback, blank.fallback, blank.items],
          ['unknown-user', 'no-ratings', popular.items],
        );
      });

      it('explains a score by parts that add up to it, or gives no reasons', async () => {
        const past = (await ask(history, { user: '17', start: 0, count: 100 })).rows;
        const trained = past.filter(({ heldOut }) => !heldOut).map(({ id }) => id);
        const ratings = trained.map((item) => ({ item, value: 4 }));
        const known = await ask(recommend, { user: '17', top: 8, explain: true });
        const added = await ask(recommendToNewUser, { ratings, top: 8, explain: true });
        assert.equal(trained.length, known.user.ratings);
        for (const item of [...known.items, ...added.items]) {
          assert.equal(!item.explanation, !!traits.unexplained);
          if (!item.explanation) continue;
          const { base, because, others, remainder } = item.explanation;
          assert.ok(because.every(({ id }) => trained.includes(id)));
          const mayRemain = traits.remainder && known.items.includes(item);
          near(
            because.reduce(
              (sum, part) => sum + part.contribution,
              base + others + (mayRemain ? remainder : 0),
            ),
            item.score,
          );
        }
      });

      if (traits.hasSimilar) {
        it('finds similar items other than the item itself, within a restriction', async () => {
          const restriction = { minRatings: 1, deny: ['0'] };
          const { items } = await ask(similarItems, { item: '4', top: 10, restriction });
          assert.equal(items.length, 10);
          items.forEach(({ id, score }, at) =>
            assert.ok(id !== '4' && id !== '0' && score <= (items[at - 1]?.score ?? 1)),
          );
        });
      }

      it('repeats with its seed, refits, and answers the same from a saved project', async () => {
        const request = { user: '6', top: 20, explain: true };
        const answer = await ask(recommend, request);
        const again = await sandbox.run(dataset, spec.name, parameters);
        // A GPU's sums come in any order.
        if (backend === 'cpu')
          assert.deepEqual(
            [again.result, await askModel(sandbox, again, recommend, request)],
            [run.result, answer],
          );
        const plan = planRefit(run, sandbox.project.contents);
        const refit = await sandbox.run(dataset, plan.analysis, plan.parameters);
        assert.equal(refit.result.trainRows, rows.length);
        await sandbox.reopen();
        assert.deepEqual(await ask(recommend, request), answer);
      });
    });
  }
});
