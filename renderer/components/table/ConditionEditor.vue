<script setup lang="ts">
// Makes one condition at a time. ConditionTags shows those that were made.
import { NButton, NInput } from 'naive-ui';
import { computed, ref, watch } from 'vue';
import { distinctTitles, findColumn, type ColumnInfo } from '../../../electron/common/conditions/columns.ts';
import {
  parseCondition,
  printCondition,
  takesValue,
  testsFor,
  type Test,
} from '../../../electron/common/conditions/grammar.ts';
import { toFailure } from '../../../electron/common/errors.ts';
import { readTypedFigure } from '../../../electron/common/typed-number.ts';
import SelectBox from '../controls/SelectBox.vue';

const labels: Partial<Record<Test, string>> = { '>=': '≥', '<=': '≤', '!=': '≠', '~': 'contains' };

const { columns, others, offers } = defineProps<{
  columns: ColumnInfo[];
  /** All that a value may name, if that is more than `columns`. */
  others?: ColumnInfo[];
  /** By a column's title: the values to choose among, or a hint at what to type. */
  offers?: Record<string, string[] | string | undefined>;
}>();
const emit = defineEmits<{ add: [condition: string] }>();

const key = ref<string>();
const test = ref<Test>('>=');
const typed = ref('');
const chosen = ref<string[]>([]);
const problem = ref<string>();

const column = computed(
  () =>
    columns.find((one) => one.key === key.value) ??
    columns.find(({ type }) => type !== 'text') ??
    columns.at(-1)!,
);
const columnOptions = computed(() =>
  distinctTitles(columns).map((label, at) => ({ label, value: columns[at]!.key })),
);
const testOptions = computed(() =>
  testsFor(column.value).map((one) => ({ label: labels[one] ?? one, value: one })),
);
const offer = computed(() => offers?.[column.value.title]);
const choices = computed(() =>
  Array.isArray(offer.value) && /^!?=$/.test(test.value)
    ? offer.value.map((value) => ({ value, label: value }))
    : undefined,
);
const hint = computed(() => {
  const { type, isMoment } = column.value;
  return typeof offer.value === 'string'
    ? offer.value
    : isMoment
      ? '2024-01-31'
      : type === 'text'
        ? 'Text'
        : 'Number';
});
const isBegun = computed(
  () => !takesValue(test.value) || (choices.value ? chosen.value : typed.value.trim()).length > 0,
);

function reset(): void {
  [test.value, chosen.value] = [column.value.categorical ? '=' : '>=', []];
}
watch(() => column.value.key, reset, { immediate: true });
watch([key, test, typed], () => (problem.value = undefined));

/** A run's column goes by its key, since its title passes to each later run. */
function nameOf({ key, title, fullTitle, runId }: ColumnInfo): string {
  const name = runId
    ? undefined
    : [fullTitle, title].find((one) => findColumn(others ?? columns, one)?.key === key);
  return name ?? `#${key}`;
}

function compose(): string {
  const { type, isMoment } = column.value;
  const values = choices.value ? chosen.value : [];
  const start = printCondition({ column: column.value, test: test.value, values }, nameOf);
  if (choices.value || !takesValue(test.value)) return start;
  const isFigure = type !== 'text' && !isMoment && /^[\s\d.,+−-]+$/.test(typed.value);
  const figure = isFigure ? readTypedFigure(typed.value, type === 'integer') : undefined;
  if (figure?.problem) throw new Error(figure.problem);
  return printCondition(
    parseCondition(`${start} ${figure?.spelt ?? typed.value}`, others ?? columns),
    nameOf,
  );
}

/** Adds what has been entered, if anything. False if that is not a condition. */
function add(): boolean {
  if (!isBegun.value) return true;
  try {
    emit('add', compose());
    typed.value = '';
    reset();
  } catch (error) {
    problem.value = toFailure(error).message;
  }
  return !problem.value;
}
defineExpose({ add });
</script>

<template>
  <div class="editor whole" role="group" aria-label="New condition">
    <SelectBox
      :value="column.key"
      :options="columnOptions"
      label="Column"
      :consistent-menu-width="false"
      filterable
      @update:value="key = $event"
    />
    <SelectBox v-model:value="test" :options="testOptions" :consistent-menu-width="false" label="Test" />
    <SelectBox
      v-if="choices"
      v-model:value="chosen"
      :options="choices"
      label="Values"
      :placeholder="test === '=' ? 'Any of…' : 'None of…'"
      multiple
      filterable
    />
    <NInput
      v-else
      v-model:value="typed"
      :disabled="!takesValue(test)"
      :placeholder="takesValue(test) ? hint : ''"
      :status="problem ? 'error' : undefined"
      :input-props="{ 'aria-label': 'Value' }"
      @keydown.enter.prevent="add"
    />
    <NButton type="primary" ghost :disabled="!isBegun" @click="add">Apply</NButton>
    <p v-if="problem" class="problem whole" role="alert">{{ problem }}</p>
  </div>
</template>

<style scoped>
.editor {
  display: grid;
  grid-template-columns: minmax(0, 1fr) 112px minmax(0, 1.25fr) auto;
  align-items: start;
  gap: 6px;
}
</style>
