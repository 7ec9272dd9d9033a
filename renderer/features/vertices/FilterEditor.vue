<script setup lang="ts">
import { Filter } from '@lucide/vue';
import { NButton, NInput } from 'naive-ui';
import { computed, ref, watch } from 'vue';
import { distinctTitles } from '../../../electron/analyses/graph/vertices/columns.ts';
import { type VertexColumnInfo } from '../../../electron/common/graphs/vertex-columns.ts';
import {
  takesValue,
  testsFor,
  vertexTests,
  type VertexFilter,
  type VertexTest,
} from '../../../electron/common/graphs/vertex-table.ts';
import { readTypedFigure } from '../../../electron/common/typed-number.ts';
import PopoverPanel from '../../components/controls/PopoverPanel.vue';
import SelectBox from '../../components/controls/SelectBox.vue';

const { columns } = defineProps<{ columns: VertexColumnInfo[] }>();
const emit = defineEmits<{ add: [filter: VertexFilter] }>();

const open = ref(false);
const key = ref<string>();
const test = ref<VertexTest>('at-least');
const value = ref('');

const column = computed(() => columns.find((one) => one.key === key.value) ?? columns[0]!);
const columnOptions = computed(() =>
  distinctTitles(columns).map((label, at) => ({ label, value: columns[at]!.key })),
);
const testOptions = computed(() =>
  testsFor(column.value.type).map((one) => ({ label: vertexTests[one], value: one })),
);
watch(
  () => column.value.key,
  () => (test.value = column.value.categorical ? 'is' : 'at-least'),
  { immediate: true },
);
const number = computed(() =>
  column.value.type === 'text' || value.value.trim() === ''
    ? undefined
    : readTypedFigure(value.value, column.value.type === 'integer'),
);
const problem = computed(() => takesValue(test.value) && number.value?.problem);
const ready = computed(() => !takesValue(test.value) || (value.value.trim() !== '' && !problem.value));

function add(): void {
  if (!ready.value) return;
  emit('add', {
    column: column.value.key,
    test: test.value,
    value: takesValue(test.value) ? (number.value?.spelt ?? value.value) : '',
  });
  [open.value, value.value] = [false, ''];
}
</script>

<template>
  <PopoverPanel v-model:show="open" label="Add filter" placement="bottom-start">
    <template #trigger>
      <NButton size="small">
        <template #icon><Filter :size="14" /></template>
        Add filter
      </NButton>
    </template>
    <form class="row" aria-label="New filter" @submit.prevent="add">
      <SelectBox
        class="column"
        :value="column.key"
        :options="columnOptions"
        label="Column"
        :consistent-menu-width="false"
        size="small"
        filterable
        @update:value="key = $event"
      />
      <SelectBox v-model:value="test" class="part" :options="testOptions" size="small" label="Test" />
      <NInput
        v-if="takesValue(test)"
        v-model:value="value"
        class="part"
        size="small"
        :placeholder="column.type === 'text' ? 'Text' : 'Number'"
        :status="problem ? 'error' : undefined"
        :input-props="{ 'aria-label': 'Value' }"
      />
      <NButton size="small" type="primary" attr-type="submit" :disabled="!ready">Apply</NButton>
    </form>
    <p v-if="problem" class="problem" role="alert">{{ problem }}</p>
  </PopoverPanel>
</template>

<style scoped>
p {
  margin-top: 6px;
}

form .column {
  width: 200px;
}

form .part {
  width: 120px;
}
</style>
