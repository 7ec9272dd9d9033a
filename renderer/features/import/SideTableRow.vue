<script setup lang="ts">
import { X } from '@lucide/vue';
import { NButton, NCheckbox } from 'naive-ui';
import { computed } from 'vue';
import type { DatasetKind } from '../../../electron/common/dataset.ts';
import { useQuery } from '../../components/use-query.ts';
import { fileName } from '../../file-name.ts';
import { api } from '../../rpc.ts';
import ChoiceBox, { type Choice } from './ChoiceBox.vue';
import type { SideChoice } from './store.ts';

const { side, kind } = defineProps<{ side: SideChoice; kind: DatasetKind }>();
defineEmits<{ change: [changes: Partial<SideChoice>]; remove: [] }>();

const { answer: titles, failure } = useQuery(
  () => side,
  (table) => api.import.sideColumns(table),
);
const fields = computed(() => {
  const automatic: Choice<unknown> = [undefined, 'Automatic'];
  const columns = (titles.value ?? []).map((title, at): Choice<unknown> => [at + 1, title]);
  const all: { option: 'describes' | 'key' | 'name'; label: string; choices: Choice<unknown>[] }[] = [
    { option: 'describes', label: 'Describes', choices: [automatic, ['items', 'Items'], ['users', 'Users']] },
    { option: 'key', label: 'Ids', choices: [automatic, ...columns] },
    { option: 'name', label: 'Names', choices: [automatic, ...columns, [null, 'None']] },
  ];
  return kind === 'graph' ? all.slice(1) : all;
});
</script>

<template>
  <div class="side" role="group" :aria-label="fileName(side.file)">
    <div class="row">
      <strong class="ellipsis">{{ fileName(side.file) }}</strong>
      <span class="muted grow ellipsis">{{ titles?.join(', ') }}</span>
      <NButton quaternary size="tiny" aria-label="Remove" title="Remove" @click="$emit('remove')"
        ><X :size="14"
      /></NButton>
    </div>
    <p v-if="failure" class="problem">{{ failure.message }}</p>
    <div v-else class="row">
      <label v-for="{ option, label, choices } in fields" :key="option" class="grow">
        <span class="muted">{{ label }}</span>
        <ChoiceBox
          :label="label"
          :choices="choices"
          :model-value="side[option]"
          @update:model-value="$emit('change', { [option]: $event })"
        />
      </label>
    </div>
    <NCheckbox
      v-if="kind === 'graph'"
      :checked="side.addsVertices"
      @update:checked="$emit('change', { addsVertices: $event })"
    >
      Keep its vertices that no edge joins
    </NCheckbox>
  </div>
</template>

<style scoped>
.side,
label {
  display: flex;
  flex-direction: column;
  gap: 4px;
}

.side {
  padding-top: 10px;
  border-top: 1px solid var(--border);
}

strong {
  font-weight: 600;
}
</style>
