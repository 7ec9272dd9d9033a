<script setup lang="ts">
import { Columns3 } from '@lucide/vue';
import { NCheckbox } from 'naive-ui';
import { computed } from 'vue';
import type { ColumnInfo } from '../../../electron/common/conditions/columns.ts';
import IconButton from '../controls/IconButton.vue';
import PopoverPanel from '../controls/PopoverPanel.vue';
import { useProject } from '../../stores/project.ts';

const { columns } = defineProps<{ columns: ColumnInfo[]; shown: string[] }>();
defineEmits<{ toggle: [key: string, shown: boolean] }>();
const project = useProject();

const groups = computed(() =>
  Array.from(
    Map.groupBy(columns, ({ runId, end }) => runId ?? end ?? ''),
    ([id, members]) => ({ id, members, title: project.run(id)?.name ?? (id ? `The ${id}` : 'The dataset') }),
  ),
);
</script>

<template>
  <PopoverPanel label="Columns" placement="bottom-end" scrollable style="max-height: 380px; max-width: 340px">
    <template #trigger>
      <IconButton :icon="Columns3" size="small">
        Columns ({{ shown.length }} of {{ columns.length }})
      </IconButton>
    </template>
    <section v-for="{ id, title, members } in groups" :key="id" class="stack" :aria-label="title">
      <h3 class="muted ellipsis">{{ title }}</h3>
      <NCheckbox
        v-for="column in members"
        :key="column.key"
        :checked="shown.includes(column.key)"
        size="small"
        @update:checked="$emit('toggle', column.key, $event)"
      >
        {{ column.title }}
      </NCheckbox>
    </section>
  </PopoverPanel>
</template>

<style scoped>
section {
  gap: 3px;
}

section + section {
  margin-top: 10px;
}
</style>
