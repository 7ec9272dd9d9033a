<script setup lang="ts">
import { computed } from 'vue';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import { EVENTS, heading, nounsOf } from '../../../electron/common/datasets/words.ts';
import SelectBox from '../../components/controls/SelectBox.vue';
import { api } from '../../rpc.ts';

const { dataset } = defineProps<{ dataset: DatasetRecord }>();

const options = computed(() =>
  EVENTS.filter((event) => dataset.hasValue || event !== 'rating').map((value) => ({
    value,
    label: heading(value),
  })),
);
</script>

<template>
  <section class="card slim row" aria-label="What the rows are">
    <h2>The rows are</h2>
    <SelectBox
      :width="150"
      size="small"
      label="The rows are"
      :value="nounsOf(dataset).event"
      :options="options"
      @update:value="api.dataset.nameRows({ datasetId: dataset.id, event: $event })"
    />
    <p class="grow muted">This sets the words on the screens, and which models are suggested.</p>
  </section>
</template>
