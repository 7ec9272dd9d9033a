<script setup lang="ts">
import { NAlert } from 'naive-ui';
import { computed, ref } from 'vue';
import { convergenceChart } from '../../../electron/analyses/graph/solver/chart.ts';
import { topScoresChart } from '../../../electron/analyses/graph/vertices/charts.ts';
import { pagerank, startNames } from '../../../electron/analyses/graph/pagerank/spec.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import ChartCard from '../../components/ChartCard.vue';
import SelectBox from '../../components/controls/SelectBox.vue';
import RunVertices from '../vertices/RunVertices.vue';

const { run } = defineProps<{ run: RunRecord }>();

const result = computed(() => pagerank.result.safeParse(run.result).data);
const starts = computed(() => [...new Set(result.value?.rankings?.map(({ from }) => from))]);
const options = computed(() => {
  const nameOf = startNames(run.result ?? {});
  return starts.value.map((id) => ({ value: id, label: nameOf(id) }));
});
const chosen = ref<string>();
const start = computed(() => starts.value.find((id) => id === chosen.value) ?? starts.value[0]);
</script>

<template>
  <NAlert v-for="notice in result?.notices" :key="notice" type="warning">{{ notice }}</NAlert>
  <div class="columns charts">
    <ChartCard v-if="result" :spec="topScoresChart(run, start)" :height="230">
      <template v-if="starts.length > 1" #controls>
        <SelectBox
          class="start"
          :value="start"
          :options="options"
          label="Ranking"
          size="small"
          :consistent-menu-width="false"
          filterable
          @update:value="chosen = $event"
        />
      </template>
    </ChartCard>
    <ChartCard :spec="convergenceChart(run)" :height="230" />
  </div>
  <RunVertices :run="run" />
</template>

<style scoped>
.charts.columns {
  align-items: stretch;
}

.charts .start {
  width: 110px;
}
</style>
