<script setup lang="ts">
import { Plus, Tags } from '@lucide/vue';
import { NAlert, NButton } from 'naive-ui';
import { computed, shallowRef, watch } from 'vue';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import { reportNotices, type ImportReport } from '../../../electron/common/import/report.ts';
import IconButton from '../../components/controls/IconButton.vue';
import EmptyState from '../../components/EmptyState.vue';
import { api } from '../../rpc.ts';
import AddTable from './AddTable.vue';
import AttributeTable from './AttributeTable.vue';
import { useWaitingTables } from './waiting-tables.ts';

const { dataset } = defineProps<{ dataset: DatasetRecord }>();

const files = useWaitingTables(dataset.id);
const added = shallowRef<ImportReport>();
const subject = computed(() => (dataset.kind === 'graph' ? 'vertex' : 'item or user'));
// After an undo, what was said of the table no longer holds.
watch(
  () => dataset.attributes.length,
  (now, before) => now < before && (added.value = undefined),
);

async function choose(): Promise<void> {
  files.value = await api.import.choose('side-table');
}

function finish(report?: ImportReport): void {
  added.value = report;
  files.value = files.value.slice(1);
}
</script>

<template>
  <div v-if="dataset.attributes.length > 0" class="row">
    <p class="muted grow">Any attribute can give the names that results show, also in earlier runs.</p>
    <IconButton :icon="Plus" size="small" :disabled="files.length > 0" @click="choose">
      Add a table…
    </IconButton>
  </div>
  <NAlert
    v-if="added"
    :type="added.warnings.length > 0 ? 'warning' : 'success'"
    closable
    @close="added = undefined"
  >
    <p v-for="text in [added.notes.at(-1), ...reportNotices(added)]" :key="text">{{ text }}</p>
  </NAlert>
  <AddTable v-if="files[0]" :key="files[0]" :dataset="dataset" :file="files[0]" @finish="finish" />
  <AttributeTable v-if="dataset.attributes.length > 0" :dataset="dataset" />
  <div v-else-if="!files[0]" class="card">
    <EmptyState title="No names or attributes yet" :icon="Tags">
      A table with a row for each {{ subject }} lets results show names in place of ids. The runs that you
      already have will show them too.
      <template #actions><NButton type="primary" @click="choose">Add a table…</NButton></template>
    </EmptyState>
  </div>
</template>
