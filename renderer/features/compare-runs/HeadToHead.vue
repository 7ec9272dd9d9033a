<script setup lang="ts">
// Two runs, paired by user: whether the difference between them is more than chance.
import { computed } from 'vue';
import {
  formatRange,
  formatSigned,
  verdictWords,
} from '../../../electron/analyses/recommenders/evaluate/verdict.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import SelectBox from '../../components/controls/SelectBox.vue';
import { useQuery } from '../../components/use-query.ts';
import { api } from '../../rpc.ts';
import IntervalBar from '../../components/IntervalBar.vue';

type Pair = [string, string];

/** `runs` are finished, and come best first. Each stands for all the folds or seeds of its setting. */
const { runs, describe } = defineProps<{ runs: RunRecord[]; describe(run: RunRecord): string }>();
const chosen = defineModel<Pair>();

const pair = computed(
  () => [0, 1].map((side) => (runs.find(({ id }) => id === chosen.value?.[side]) ?? runs[side]!).id) as Pair,
);
const options = computed(() =>
  runs.map((run) => ({ value: run.id, label: [run.name, describe(run)].filter(Boolean).join(' · ') })),
);
const { answer, failure, loading } = useQuery(
  () => ({ runIds: pair.value, finished: runs.length }),
  ({ runIds }) => api.compare.runs({ runIds, allFolds: true }),
);
const lines = computed(() => {
  const { folds = [], difference } = answer.value ?? {};
  const own = folds.map((fold) => ({ ...fold, name: fold.runs.join(' less ') }));
  return difference ? [...own, { ...difference, name: own.length > 0 ? 'All together' : 'Difference' }] : [];
});
</script>

<template>
  <section class="card stack tight" aria-label="Is the difference real?" :aria-busy="loading">
    <div class="row wrap">
      <h2>Is the difference real?</h2>
      <span class="grow muted unbroken">By test user</span>
      <template v-for="(label, side) in ['First run', 'Second run']" :key="label">
        <span v-if="side" class="muted">against</span>
        <SelectBox
          :width="250"
          :label="label"
          :value="pair[side]"
          :options="options"
          :consistent-menu-width="false"
          :filterable="options.length > 8"
          size="small"
          @update:value="chosen = pair.with(side, $event) as Pair"
        />
      </template>
    </div>
    <p v-if="failure" class="caution">{{ failure.message }}</p>
    <p v-else-if="!answer" class="muted">Pairing the users…</p>
    <template v-else>
      <p>
        <strong>{{ verdictWords[answer.verdict] }}.</strong> {{ answer.conclusion }}
      </p>
      <div v-for="line in lines" :key="line.name" class="row small">
        <span class="muted ellipsis name">{{ line.name }}</span>
        <IntervalBar :interval="line" :among="lines" marks-zero />
        <span>{{ formatSigned(line.mean) }}</span>
        <span class="muted">{{ formatRange(line, formatSigned) }}</span>
      </div>
    </template>
  </section>
</template>

<style scoped>
.name {
  flex: 0 1 190px;
}
</style>
