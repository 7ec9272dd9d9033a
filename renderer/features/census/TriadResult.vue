<script setup lang="ts">
import { computed } from 'vue';
import { FIRST_CONNECTED, triadClasses } from '../../../electron/analyses/mining/triads/classes.ts';
import { triadCensus, type Finished } from '../../../electron/analyses/mining/triads/spec.ts';
import { formatCount } from '../../../electron/common/format.ts';
import CensusView from './CensusView.vue';

const { run } = defineProps<{ run: Finished }>();

const apart = computed(() =>
  run.result.triads
    .slice(0, FIRST_CONNECTED)
    .map(
      ({ name, count }, at) =>
        `${formatCount(count)} with ${triadClasses[at]!.meaning.toLowerCase()} (${name})`,
    )
    .join('; '),
);
</script>

<template>
  <CensusView :run="run" :census="triadCensus(run)" />
  <p class="muted">Triads that are not connected: {{ apart }}.</p>
</template>
