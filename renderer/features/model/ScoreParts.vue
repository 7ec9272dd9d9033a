<script setup lang="ts">
import { computed } from 'vue';
import { traitsOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import { formatFloat32 } from '../../../electron/common/datasets/profile.ts';
import type { Explanation } from '../../../electron/analyses/recommenders/questions/answers.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import { formatScore, formatValue } from './describe.ts';

/** A part smaller than this would be shown as 0. */
const VISIBLE = 0.0005;

const { explanation, run } = defineProps<{ explanation: Explanation; run: RunRecord }>();

const parts = computed(() => {
  const { base, because, others, remainder } = explanation;
  const general = (label: string, amount: number): { label: string; amount: number; note?: string }[] =>
    Math.abs(amount) >= VISIBLE ? [{ label, amount }] : [];
  return [
    ...general(traitsOf(run).base ?? 'The mean and the biases', base),
    ...because.map(({ name, value, contribution }) => ({
      label: name,
      amount: contribution,
      note: value === null ? undefined : `given ${formatValue(Number(formatFloat32(value)))}`,
    })),
    ...general('The rest of the history', others),
    ...general(traitsOf(run).remainder ?? 'Rounding', remainder),
  ];
});
</script>

<template>
  <ul aria-label="Parts of the score">
    <li v-for="({ label, amount, note }, at) in parts" :key="at" class="row">
      <span class="ellipsis" :title="label">{{ label }}</span>
      <span class="muted note">{{ note }}</span>
      <span>{{ amount < 0 ? '−' : '+' }}{{ formatScore(Math.abs(amount)) }}</span>
    </li>
  </ul>
</template>

<style scoped>
ul {
  margin: 6px 0 4px;
  padding: 0 0 0 10px;
  border-left: 2px solid var(--accent);
  font-size: 12px;
  line-height: 1.6;
}

.note {
  flex: 1 0 auto;
}
</style>
