<script setup lang="ts">
import { Plus, X } from '@lucide/vue';
import { NButton, NCheckbox } from 'naive-ui';
import { computed } from 'vue';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import type { Field } from '../../../electron/common/parameters/fields.ts';
import { gridValues, isNumeric, problemOfAxis } from '../../../electron/analyses/experiments/axis.ts';
import IconButton from '../../components/controls/IconButton.vue';
import SelectBox from '../../components/controls/SelectBox.vue';
import TextBox from '../../components/controls/TextBox.vue';
import ParameterField from '../../components/ParameterField.vue';
import { draftFields } from '../../components/use-draft.ts';
import { parameterText } from '../../describe-run.ts';
import { axisOf, type AxisDraft } from './draft.ts';

const { field, isRandom } = defineProps<{
  field: Field;
  dataset: DatasetRecord;
  analysis: string;
  isRandom: boolean;
}>();
defineEmits<{ remove: [] }>();
const model = defineModel<AxisDraft>({ required: true });
const draft = draftFields(model);

const kinds = [
  { value: 'list', label: 'List' },
  { value: 'linear', label: 'Linear range' },
  { value: 'log', label: 'Log range' },
];
const choices = field.type === 'boolean' ? [true, false] : field.options;

const preview = computed(() => {
  const axis = axisOf(field, draft, isRandom);
  if ('values' in axis || problemOfAxis(field, axis)) return '';
  return isRandom ? 'drawn from anywhere in between' : gridValues(field, axis).join(', ');
});

function tick(choice: unknown, isOn: boolean): void {
  draft.picked = choices.filter((other) => (other === choice ? isOn : draft.picked.includes(other)));
}
</script>

<template>
  <div class="axis" role="group" :aria-label="`Vary ${field.title}`">
    <span class="title" :title="field.help">{{ field.title }}</span>
    <div v-if="isNumeric(field)" class="row wrap">
      <SelectBox v-model:value="draft.kind" :width="128" :options="kinds" label="Kind of values" />
      <TextBox
        v-if="draft.kind === 'list'"
        v-model="draft.text"
        class="grow"
        label="Values"
        placeholder="Numbers, such as 1, 2.5, 10"
      />
      <template v-else>
        <TextBox v-model="draft.from" label="From" placeholder="From" :width="80" />
        to
        <TextBox v-model="draft.to" label="To" placeholder="To" :width="80" />
        <template v-if="!isRandom">
          in
          <TextBox v-model="draft.steps" label="Steps" :width="52" />
          steps
        </template>
        <span class="grow ellipsis muted preview" :title="preview">{{ preview }}</span>
      </template>
    </div>
    <div v-else-if="choices.length > 0" class="row wrap">
      <NCheckbox
        v-for="choice in choices"
        :key="String(choice)"
        :checked="draft.picked.includes(choice)"
        @update:checked="tick(choice, $event)"
      >
        {{ parameterText(field, choice) }}
      </NCheckbox>
    </div>
    <div v-else class="row wrap values">
      <ParameterField
        v-for="(value, at) in draft.picked"
        :key="at"
        :model-value="value"
        :field="{ ...field, required: false, default: undefined }"
        :dataset="dataset"
        :analysis="analysis"
        :parameters="{}"
        @update:model-value="draft.picked = draft.picked.with(at, $event)"
      />
      <IconButton :icon="Plus" size="small" quaternary @click="draft.picked = [...draft.picked, undefined]">
        Add a value
      </IconButton>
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

.axis .preview {
  flex-basis: 140px;
  margin-left: 8px;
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
