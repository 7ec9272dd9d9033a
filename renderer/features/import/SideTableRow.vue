<script setup lang="ts">
import { X } from '@lucide/vue';
import { NButton, NCheckbox } from 'naive-ui';
import { computed } from 'vue';
import type { DatasetKind } from '../../../electron/common/dataset.ts';
import { useQuery } from '../../components/use-query.ts';
import { fileName } from '../../file-name.ts';
import { api } from '../../rpc.ts';
import ChoiceBox from './ChoiceBox.vue';
import { withAutomatic, type Choice } from './choices.ts';
import type { SideChoice } from './store.ts';

const { side, kind } = defineProps<{ side: SideChoice; kind: DatasetKind; addsNoIds?: boolean }>();
defineEmits<{ change: [changes: Partial<SideChoice>]; remove: [] }>();

const { answer: preview, failure } = useQuery(
  () => ({ side, kind }),
  (input) => api.import.previewSide(input),
);
const owners = { items: 'Items', users: 'Users' };
const fields = computed(() => {
  const columns = (preview.value?.titles ?? []).map((title, at): Choice<unknown> => [at + 1, title]);
  const all: { option: 'describes' | 'key' | 'name'; label: string; choices: Choice<unknown>[] }[] = [
    { option: 'describes', label: 'Describes', choices: Object.entries(owners) },
    { option: 'key', label: 'Ids', choices: columns },
    { option: 'name', label: 'Names', choices: [...columns, [null, 'None']] },
  ];
  return kind === 'graph' ? all.slice(1) : all;
});
</script>

<template>
  <div class="stack tight ruled side" role="group" :aria-label="fileName(side.file)">
    <div class="row">
      <strong class="ellipsis">{{ fileName(side.file) }}</strong>
      <span class="muted grow ellipsis">{{ preview?.titles.join(', ') }}</span>
      <NButton quaternary size="tiny" aria-label="Remove" title="Remove" @click="$emit('remove')"
        ><X :size="14"
      /></NButton>
    </div>
    <p v-if="failure" class="problem">{{ failure.message }}</p>
    <div v-else class="fields short">
      <template v-for="{ option, label, choices } in fields" :key="option">
        <span class="muted">{{ label }}</span>
        <ChoiceBox
          :label="label"
          :choices="withAutomatic(choices, side[option], preview?.found?.[option])"
          :model-value="side[option]"
          @update:model-value="$emit('change', { [option]: $event })"
        />
      </template>
    </div>
    <p v-if="preview?.problem" class="problem">{{ preview.problem }}</p>
    <NCheckbox
      v-if="kind === 'graph' && !addsNoIds"
      :checked="side.addsVertices"
      @update:checked="$emit('change', { addsVertices: $event })"
    >
      Keep its vertices that no edge joins
    </NCheckbox>
    <NCheckbox
      v-else-if="!addsNoIds"
      :checked="side.addsIds"
      @update:checked="$emit('change', { addsIds: $event })"
    >
      Keep its items or users that have no ratings yet
    </NCheckbox>
  </div>
</template>

<style scoped>
.side {
  padding-top: 10px;
}
</style>
