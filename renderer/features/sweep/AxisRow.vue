<script setup lang="ts">
import { Plus, X } from '@lucide/vue';
import { NButton, NCheckbox, NInput } from 'naive-ui';
import { computed } from 'vue';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import type { Field } from '../../../electron/common/parameters/fields.ts';
import { gridValues, isNumeric, problemOfAxis } from '../../../electron/analyses/experiments/axis.ts';
import SelectBox from '../../components/controls/SelectBox.vue';
import ParameterField from '../../components/ParameterField.vue';
import { parameterText } from '../../describe-run.ts';
import { axisOf, type AxisDraft } from './draft.ts';
import DraftBox from './DraftBox.vue';

const { field, isRandom } = defineProps<{
  field: Field;
  dataset: DatasetRecord;
  analysis: string;
  isRandom: boolean;
}>();
defineEmits<{ remove: [] }>();
const draft = defineModel<AxisDraft>({ required: true });

const kinds = [
  { value: 'list', label: 'List' },
  { value: 'linear', label: 'Linear range' },
  { value: 'log', label: 'Log range' },
];
const choices = field.type === 'boolean' ? [true, false] : field.options;

const preview = computed(() => {
  const axis = axisOf(field, draft.value, isRandom);
  if ('values' in axis || problemOfAxis(field, axis)) return '';
  return isRandom ? 'drawn from anywhere in between' : gridValues(field, axis).join(', ');
});

function change(changes: Partial<AxisDraft>): void {
  draft.value = { ...draft.value, ...changes };
}

function tick(choice: unknown, isOn: boolean): void {
  change({
    picked: choices.filter((other) => (other === choice ? isOn : draft.value.picked.includes(other))),
  });
}
</script>

<template>
  <div class="axis" role="group" :aria-label="`Vary ${field.title}`">
    <span class="title" :title="field.help">{{ field.title }}</span>
    <div v-if="isNumeric(field)" class="row choices">
      <SelectBox
        class="kind"
        :value="draft.kind"
        :options="kinds"
        label="Kind of values"
        @update:value="change({ kind: $event })"
      />
      <NInput
        v-if="draft.kind === 'list'"
        class="grow"
        :value="draft.text"
        placeholder="Numbers, such as 1, 2.5, 10"
        :input-props="{ 'aria-label': 'Values' }"
        @update:value="change({ text: $event })"
      />
      <template v-else>
        <DraftBox
          :model-value="draft.from"
          label="From"
          placeholder="From"
          :width="80"
          @update:model-value="change({ from: $event })"
        />
        to
        <DraftBox
          :model-value="draft.to"
          label="To"
          placeholder="To"
          :width="80"
          @update:model-value="change({ to: $event })"
        />
        <template v-if="!isRandom">
          in
          <DraftBox
            :model-value="draft.steps"
            label="Steps"
            :width="52"
            @update:model-value="change({ steps: $event })"
          />
          steps
        </template>
        <span class="grow ellipsis muted preview" :title="preview">{{ preview }}</span>
      </template>
    </div>
    <div v-else-if="choices.length > 0" class="row choices">
      <NCheckbox
        v-for="choice in choices"
        :key="String(choice)"
        :checked="draft.picked.includes(choice)"
        @update:checked="tick(choice, $event)"
      >
        {{ parameterText(field, choice) }}
      </NCheckbox>
    </div>
    <div v-else class="row choices values">
      <ParameterField
        v-for="(value, at) in draft.picked"
        :key="at"
        :model-value="value"
        :field="{ ...field, required: false, default: undefined }"
        :dataset="dataset"
        :analysis="analysis"
        :parameters="{}"
        @update:model-value="change({ picked: draft.picked.with(at, $event) })"
      />
      <NButton size="small" quaternary @click="change({ picked: [...draft.picked, undefined] })">
        <template #icon><Plus :size="14" /></template>
        Add a value
      </NButton>
    </div>
    <NButton
      size="small"
      quaternary
      :aria-label="`Stop varying ${field.title}`"
      title="Stop varying it"
      @click="$emit('remove')"
    >
      <X :size="14" />
    </NButton>
  </div>
</template>

<style scoped>
.axis {
  display: grid;
  grid-template-columns: 150px minmax(0, 1fr) auto;
  align-items: center;
  gap: 16px;
  min-height: 30px;
}

.kind {
  flex: none;
  width: 128px;
}

.axis .preview {
  flex-basis: 140px;
  margin-left: 8px;
}

.choices {
  flex-wrap: wrap;
}

/* The controls of the ordinary form, without the title and the help that each would repeat. */
.axis .values :deep(.field) {
  grid-template-columns: 190px;
  min-height: 0;
}

.values :deep(.field > :is(label, .help)) {
  display: none;
}

@media (width < 1100px) {
  .axis {
    grid-template-columns: 130px minmax(0, 1fr) auto;
    gap: 12px;
  }
}
</style>
