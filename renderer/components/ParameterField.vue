<script setup lang="ts">
import { NButton, NDynamicTags, NInput, NSwitch, type SelectOption } from 'naive-ui';
import { computed, ref, useId, watch, type Component } from 'vue';
import type { DatasetRecord } from '../../electron/common/dataset.ts';
import type { Field } from '../../electron/common/parameters/fields.ts';
import { asSentence } from '../../electron/common/format.ts';
import { readTypedFigure } from '../../electron/common/typed-number.ts';
import { useProject } from '../stores/project.ts';
import SelectBox from './controls/SelectBox.vue';
import FilePicker from './FilePicker.vue';

const { field, dataset, analysis } = defineProps<{
  field: Field;
  dataset: DatasetRecord;
  analysis: string;
  parameters: Record<string, unknown>;
  problem?: string;
  /** A feature's own control, which gets the whole width. */
  custom?: Component;
}>();
const value = defineModel<unknown>();
const project = useProject();
const id = useId();

const options = computed((): SelectOption[] | undefined => {
  const named = (records: { id: string; name: string }[]): SelectOption[] =>
    records.map((record) => ({ value: record.id, label: record.name }));
  switch (field.refersTo) {
    case 'dataset':
      return named(
        project.datasets.filter((other) => other.kind === dataset.kind && other.id !== dataset.id),
      );
    case 'run':
      return named(
        project.runsOf(dataset.id).filter((run) => run.analysis === analysis && run.status === 'done'),
      );
    case 'vertex-attribute':
    case 'edge-attribute': {
      const owner = field.refersTo === 'edge-attribute' ? 'rows' : 'vertices';
      const attributes = dataset.attributes.filter((attribute) => attribute.owner === owner);
      return attributes.map(({ name }) => ({ value: name, label: name }));
    }
    default:
      if (field.type !== 'choice') return undefined;
      return field.options.map((option) => ({
        value: option,
        label: field.choices?.[option] ?? String(option),
      }));
  }
});

const placeholder = computed(() => {
  if (options.value?.length) return field.required ? 'Choose' : 'None';
  return field.refersTo === 'dataset' ? 'Add a second file first' : 'None to choose from';
});

/** Text that is not a number is passed on as it is, so that validation names it instead of a guess being used. */
function parse(text: string): unknown {
  if (text.trim() === '') return undefined;
  const numeric = field.type === 'integer' || field.type === 'number' || field.hasNumbers;
  return numeric ? (readTypedFigure(text, field.type !== 'number').value ?? text) : text;
}

const typed = ref(String(value.value ?? ''));
watch(value, (now) => {
  if (now !== parse(typed.value)) typed.value = String(now ?? '');
});

function type(text: string): void {
  typed.value = text;
  value.value = parse(text);
}
</script>

<template>
  <div class="field" :class="{ wide: custom }" role="group" :aria-labelledby="`${id}-title`">
    <label :id="`${id}-title`" :for="id">{{ field.title }}</label>
    <component
      :is="custom"
      v-if="custom"
      v-model="value"
      :dataset="dataset"
      :parameters="parameters"
      :problem="problem"
    />
    <SelectBox
      v-else-if="options"
      :label="field.title"
      :described-by="`${id}-help`"
      :value="(value as string | undefined) ?? null"
      :options="options"
      :fallback-option="(missing) => ({ value: missing, label: 'No longer there' })"
      :clearable="!field.required && field.default === undefined"
      :filterable="options.length > 8"
      :disabled="options.length === 0 && value === undefined"
      :placeholder="placeholder"
      :status="problem ? 'error' : undefined"
      @update:value="value = $event ?? undefined"
    />
    <FilePicker
      v-else-if="field.refersTo === 'file'"
      :model-value="typeof value === 'string' ? value : undefined"
      :title="field.title"
      @update:model-value="value = $event"
    />
    <div v-else-if="field.type === 'boolean'" class="row switch">
      <NSwitch
        :value="value === true"
        size="small"
        :aria-labelledby="`${id}-title`"
        :aria-describedby="`${id}-help`"
        @update:value="value = $event"
      />
    </div>
    <NDynamicTags
      v-else-if="field.type === 'list'"
      :value="((value as unknown[]) ?? []).map(String)"
      :input-props="{ inputProps: { id } }"
      @update:value="(tags: string[]) => (value = field.hasNumbers ? tags.map(parse) : tags)"
    >
      <template #trigger="{ activate }">
        <NButton size="small" dashed @click="activate()">Add</NButton>
      </template>
    </NDynamicTags>
    <NInput
      v-else
      :value="typed"
      :placeholder="
        field.required ? '' : String(field.default ?? (field.fromData ? 'From the data' : 'Not set'))
      "
      :status="problem ? 'error' : undefined"
      :input-props="{ id, 'aria-describedby': `${id}-help`, 'aria-invalid': !!problem }"
      @update:value="type"
    />
    <!-- A file that is yet to be chosen is no mistake, and its help says what it must hold. -->
    <p
      v-if="problem && !custom && (value !== undefined || field.refersTo !== 'file')"
      :id="`${id}-help`"
      class="help small problem"
      role="alert"
    >
      {{ asSentence(problem) }}
    </p>
    <p v-else :id="`${id}-help`" class="help small muted">
      {{ field.helpFor?.(dataset, parameters) ?? field.help }}
    </p>
  </div>
</template>

<style scoped>
.field {
  display: grid;
  grid-template-columns: 150px 190px 1fr;
  align-items: center;
  gap: 6px 16px;
  min-height: 38px;
}

.wide {
  grid-template-columns: minmax(0, 1fr);
}

.help {
  line-height: 1.45;
}

@media (width < 1100px) {
  .field:not(.wide) {
    grid-template-columns: 130px 160px 1fr;
    column-gap: 12px;
  }
}
</style>
