<script setup lang="ts">
import { computed, ref } from 'vue';
import type { ResultChart } from '../../../electron/analyses/spec.ts';
import ChartCard from '../../components/ChartCard.vue';
import SelectBox from '../../components/controls/SelectBox.vue';

const { chart } = defineProps<{ chart: ResultChart; height: number }>();

const chosen = ref(0);
const options = computed(() => chart.among?.charts.map(([label], value) => ({ value, label })) ?? []);
</script>

<template>
  <ChartCard :spec="chart.among?.charts[chosen]?.[1] ?? chart" :height="height">
    <template v-if="options.length > 1" #controls>
      <SelectBox
        v-model:value="chosen"
        style="width: 110px"
        :options="options"
        :label="chart.among!.label"
        size="small"
        :consistent-menu-width="false"
        filterable
      />
    </template>
  </ChartCard>
</template>
