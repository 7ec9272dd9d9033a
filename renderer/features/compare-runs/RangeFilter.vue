<script setup lang="ts">
// The filter that dragging along the chart's axes makes, as lists that a keyboard can work.
import { Funnel } from '@lucide/vue';
import { computed } from 'vue';
import type { Coordinate } from '../../../electron/analyses/experiments/charts.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import IconButton from '../../components/controls/IconButton.vue';
import PopoverPanel from '../../components/controls/PopoverPanel.vue';
import SelectBox from '../../components/controls/SelectBox.vue';

const { coordinates, runs } = defineProps<{ coordinates: Coordinate[]; runs: RunRecord[] }>();
/** By coordinate, the stretches that pass. */
const filter = defineModel<Record<string, number[][]>>({ required: true });

const axes = computed(() =>
  coordinates.map(({ id, title, categories, place }) => {
    const places = [...new Set(runs.flatMap((run) => place(run) ?? []))].sort((a, b) => a - b);
    const bounds = filter.value[id]?.flat() ?? [];
    const passing = places.filter(
      (at) => bounds.length === 0 || (at >= Math.min(...bounds) && at <= Math.max(...bounds)),
    );
    const options = places.map((value) => ({
      value,
      label: categories?.[value] ?? String(Number(value.toPrecision(7))),
    }));
    return { id, title, options, from: passing[0] ?? null, to: passing.at(-1) ?? null };
  }),
);

function keep(id: string, one: number, other: number | null): void {
  filter.value = { ...filter.value, [id]: [[one, other ?? one].sort((a, b) => a - b)] };
}
</script>

<template>
  <PopoverPanel label="Filter the runs" placement="bottom-end">
    <template #trigger>
      <IconButton :icon="Funnel" size="small">Ranges</IconButton>
    </template>
    <div class="fields">
      <template v-for="{ id, title, options, from, to } in axes" :key="id">
        <span>{{ title }}</span>
        <SelectBox
          size="small"
          :label="`${title} from`"
          :options="options"
          :value="from"
          @update:value="keep(id, $event, to)"
        />
        <span class="muted">to</span>
        <SelectBox
          size="small"
          :label="`${title} to`"
          :options="options"
          :value="to"
          @update:value="keep(id, $event, from)"
        />
      </template>
    </div>
  </PopoverPanel>
</template>

<style scoped>
.fields {
  grid-template-columns: max-content 130px max-content 130px;
}
</style>
