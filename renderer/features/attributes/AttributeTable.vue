<script setup lang="ts">
import { Check, X } from '@lucide/vue';
import { NAlert, NButton } from 'naive-ui';
import type { DatasetRecord, Domain } from '../../../electron/common/dataset.ts';
import type { AttributeEdits } from '../../../electron/common/import/options.ts';
import type { AttributeSummary } from '../../../electron/engine/api/calls/attributes.ts';
import PagedTable, { type Column } from '../../components/PagedTable.vue';
import { useJob } from '../../components/use-job.ts';
import { api } from '../../rpc.ts';
import ChoiceBox from '../import/ChoiceBox.vue';
import type { Choice } from '../import/choices.ts';

const { dataset } = defineProps<{ dataset: DatasetRecord }>();
const job = useJob();

const owners = {
  rows: dataset.kind === 'graph' ? 'Edges' : 'Rows',
  users: 'Users',
  items: 'Items',
  vertices: 'Vertices',
};
const readings: Choice<boolean>[] = [
  [false, 'Amounts'],
  [true, 'Categories'],
];
const holds: Column<AttributeSummary> = { title: 'Holds', text: () => 'Text' };
const names: Column<AttributeSummary> = { title: 'Names', text: () => '' };
const removal: Column<AttributeSummary> = { title: 'Remove', text: () => '', numeric: true };
const columns: Column<AttributeSummary>[] = [
  { title: 'Attribute', text: ({ name }) => name },
  { title: 'Of', text: ({ owner }) => owners[owner] },
  { title: 'First values', text: ({ examples }) => examples.join(' · ') },
  holds,
  names,
  removal,
];

/** The table stays on its page while a mark changes, so marks are read from the record. */
function isCategory({ owner, name, isCategory: found }: AttributeSummary): boolean {
  return dataset.attributes.find((one) => one.owner === owner && one.name === name)?.category ?? found;
}

function namedDomain({ owner, name }: AttributeSummary): Domain | undefined {
  return owner !== 'rows' && dataset.nameAttributes?.[owner] === name ? owner : undefined;
}

async function edit(edits: AttributeEdits): Promise<void> {
  await job.start((options) => api.attributes.edit({ datasetId: dataset.id, edits }, options));
}

function toggleNames(row: AttributeSummary): Promise<void> {
  const domain = namedDomain(row);
  return edit(domain ? { showIds: [domain] } : { namesFrom: [`${row.owner}.${row.name}`] });
}
</script>

<template>
  <NAlert v-if="job.problem" type="error">{{ job.problem }}</NAlert>
  <PagedTable
    label="Attributes"
    :columns="columns"
    :rows="(start, count) => api.attributes.page({ datasetId: dataset.id, start, count })"
    :source="dataset.attributes.map(({ owner, name }) => `${owner}.${name}`)"
  >
    <template #cell="{ row, column }">
      <ChoiceBox
        v-if="column === holds && row.type === 'number'"
        :label="`What ${row.name} holds`"
        :choices="readings"
        :model-value="isCategory(row)"
        @update:model-value="
          api.dataset.markCategory({
            datasetId: dataset.id,
            owner: row.owner,
            name: row.name,
            category: $event,
          })
        "
      />
      <NButton
        v-else-if="column === names"
        class="names"
        size="small"
        :type="namedDomain(row) ? 'primary' : 'default'"
        :secondary="!!namedDomain(row)"
        :aria-pressed="!!namedDomain(row)"
        :title="namedDomain(row) && 'Show the ids instead'"
        @click="toggleNames(row)"
      >
        <template v-if="namedDomain(row)" #icon><Check :size="14" /></template>
        {{ namedDomain(row) ? 'Gives the names' : 'Use as names' }}
      </NButton>
      <NButton
        v-else-if="column === removal"
        quaternary
        size="tiny"
        :aria-label="`Remove ${row.name}`"
        @click="edit({ remove: [`${row.owner}.${row.name}`] })"
        ><X :size="14"
      /></NButton>
      <template v-else>{{ column.text(row) }}</template>
    </template>
  </PagedTable>
</template>

<style scoped>
.names {
  min-width: 156px;
  vertical-align: middle;
}
</style>
