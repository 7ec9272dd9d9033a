<script setup lang="ts">
// The choices of colour and size, as rows of a `.fields` grid. Each is the key of a vertex column.
import { computed } from 'vue';
import { distinctTitles } from '../../../electron/common/conditions/columns.ts';
import type { VertexColumnInfo } from '../../../electron/common/graphs/vertex-columns.ts';
import { api } from '../../rpc.ts';
import SegmentedChoice from '../controls/SegmentedChoice.vue';
import SelectBox from '../controls/SelectBox.vue';

const { datasetId, columns, plainColour, sizeFixed } = defineProps<{
  datasetId: string;
  columns: VertexColumnInfo[];
  /** What the colours show when no column gives them. */
  plainColour: string;
  /** What the sizes show, when that cannot be chosen. */
  sizeFixed?: string;
}>();
const colour = defineModel<string>('colour');
const size = defineModel<string>('size');
const chosen = { colour, size };

const readings = { category: 'Category', amount: 'Amount' };

const looks = computed(() => {
  const usable = columns.filter(({ axis }) => !axis);
  return (
    [
      ['colour', 'Colour', plainColour, usable],
      [
        'size',
        'Size',
        sizeFixed ?? 'All alike',
        usable.filter(({ categorical }) => !categorical && !sizeFixed),
      ],
    ] as const
  ).map(([name, title, plain, fitting]) => ({
    name,
    title,
    plain,
    options: distinctTitles(fitting).map((label, at) => ({ value: fitting[at]!.key, label })),
    value: fitting.find(({ key }) => key === chosen[name].value)?.key ?? null,
  }));
});

/** The attribute that gives the colours, if it holds numbers, which may be groups or amounts. */
const numbered = computed(() => {
  const column = columns.find(({ key }) => key === colour.value);
  if (column?.source.type !== 'attribute' || column.type === 'text') return undefined;
  return { name: column.source.attribute, isCategory: column.categorical };
});

function mark(category: boolean): Promise<void> {
  return api.dataset.markCategory({ datasetId, owner: 'vertices', name: numbered.value!.name, category });
}
</script>

<template>
  <template v-for="{ name, title, plain, options, value } in looks" :key="name">
    <span>{{ title }}</span>
    <SelectBox
      size="small"
      filterable
      clearable
      :disabled="options.length === 0"
      :placeholder="plain"
      :options="options"
      :value="value"
      :consistent-menu-width="false"
      :label="title"
      @update:value="chosen[name].value = $event ?? undefined"
    />
    <SegmentedChoice
      v-if="name === 'colour' && numbered"
      class="under"
      label="Its numbers are"
      title="Whether the numbers name groups or measure something. The project keeps this."
      :choices="readings"
      :model-value="numbered.isCategory ? 'category' : 'amount'"
      @update:model-value="mark($event === 'category')"
    />
  </template>
</template>
