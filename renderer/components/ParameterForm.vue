<script setup lang="ts">
import { ChevronDown, ChevronRight } from '@lucide/vue';
import { computed, ref, type Component } from 'vue';
import type { DatasetRecord } from '../../electron/common/dataset.ts';
import type { Descriptor, ParameterProblem } from '../../electron/common/parameters/descriptor.ts';
import { fieldsOf, fieldsThatApply } from '../../electron/common/parameters/fields.ts';
import ParameterField from './ParameterField.vue';

const {
  descriptor,
  problems,
  omit = [],
} = defineProps<{
  descriptor: Descriptor;
  dataset: DatasetRecord;
  problems: ParameterProblem[];
  /** Controls that replace the generated ones, by parameter. */
  custom?: Record<string, Component>;
  /** Parameters that the caller shows itself. */
  omit?: string[];
}>();
const values = defineModel<Record<string, unknown>>({ required: true });

const allFields = computed(() => fieldsOf(descriptor));
const fields = computed(() =>
  fieldsThatApply(allFields.value, values.value).filter(({ name }) => !omit.includes(name)),
);
const basic = computed(() => fields.value.filter((field) => !field.advanced));
const advanced = computed(() => fields.value.filter((field) => field.advanced));
const changed = computed(() =>
  advanced.value.filter((field) => (values.value[field.name] ?? field.default) !== field.default),
);

function problemOf(name: string): string | undefined {
  return problems.find(({ parameter }) => parameter === name)?.message;
}

const unfolded = ref(false);
const showsAdvanced = computed(() => unfolded.value || advanced.value.some(({ name }) => problemOf(name)));

function set(name: string, value: unknown): void {
  unfolded.value = showsAdvanced.value;
  values.value = { ...values.value, [name]: value };
}
</script>

<template>
  <div class="stack tight">
    <template v-for="(group, at) in [basic, showsAdvanced ? advanced : []]" :key="at">
      <button
        v-if="at === 1 && advanced.length > 0"
        type="button"
        class="plain row muted fold"
        :aria-expanded="showsAdvanced"
        @click="unfolded = !unfolded"
      >
        <component :is="showsAdvanced ? ChevronDown : ChevronRight" :size="14" />
        Advanced{{ changed.length > 0 ? ` (${changed.length} changed)` : '' }}
      </button>
      <ParameterField
        v-for="field in group"
        :key="field.name"
        :model-value="values[field.name]"
        :field="field"
        :dataset="dataset"
        :analysis="descriptor.name"
        :parameters="values"
        :problem="problemOf(field.name)"
        :custom="custom?.[field.name]"
        @update:model-value="set(field.name, $event)"
      />
    </template>
  </div>
</template>

<style scoped>
.fold.plain {
  align-self: flex-start;
  gap: 4px;
  padding: 4px 4px 4px 0;
  color: var(--muted);
}
</style>
