<script setup lang="ts">
import { Check, X } from '@lucide/vue';
import { NAlert } from 'naive-ui';
import type { DatasetRecord, Domain } from '../../../electron/common/dataset.ts';
import type { AttributeEdits } from '../../../electron/common/import/options.ts';
import type { AttributeSummary } from '../../../electron/engine/api/calls/attributes.ts';
import IconButton from '../../components/controls/IconButton.vue';
import PagedTable, { type Column } from '../../components/PagedTable.vue';
import { useJob } from '../../components/use-job.ts';
import { api } from '../../rpc.ts';
import ChoiceBox from '../import/ChoiceBox.vue';
import { yesOrNo } from '../import/choices.ts';

const { dataset } = defineProps<{ dataset: DatasetRecord }>();
const job = useJob();

const owners = {
  rows: dataset.kind === 'graph' ? 'Edges' : 'Rows',
  users: 'Users',
  items: 'Items',
  vertices: 'Vertices',
};
const readings = yesOrNo('Categories', 'Amounts').reverse();
const columns: Column<AttributeSummary>[] = [
  { title: 'Attribute', text: ({ name }) => name },
  { title: 'Of', text: ({ owner }) => owners[owner] },
  { title: 'First values', text: ({ examples }) => examples.join(' · ') },
  { title: 'Holds', slot: 'holds', text: () => 'Text' },
  { title: 'Names', slot: 'names', text: () => '' },
  { title: 'Remove', slot: 'removal', text: () => '', numeric: true },
];

/** The table stays on its page while a mark changes, so marks are read from the record. */
function isCategory({ owner, name, isCategory: found }: AttributeSummary): boolean {
  return dataset.attributes.find((one) => one.owner === owner && one.name === name)?.category ?? found;
}

function mark({ owner, name }: AttributeSummary, category: boolean): Promise<void> {
  return api.dataset.markCategory({ datasetId: dataset.id, owner, name, category });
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
    <template #holds="{ row }">
      <ChoiceBox
        v-if="row.type === 'number'"
        :label="`What ${row.name} holds`"
        :choices="readings"
        :model-value="isCategory(row)"
        @update:model-value="mark(row, $event!)"
      />
    </template>
    <template #names="{ row }">
      <IconButton
        :icon="namedDomain(row) && Check"
        class="names"
        size="small"
        :type="namedDomain(row) ? 'primary' : 'default'"
        :secondary="!!namedDomain(row)"
        :aria-pressed="!!namedDomain(row)"
        :title="namedDomain(row) && 'Show the ids instead'"
        @click="toggleNames(row)"
      >
        {{ namedDomain(row) ? 'Gives the names' : 'Use as names' }}
      </IconButton>
    </template>
    <template #removal="{ row }">
      <IconButton
        :icon="X"
        size="tiny"
        :label="`Remove ${row.name}`"
        @click="edit({ remove: [`${row.owner}.${row.name}`] })"
      />
    </template>
  </PagedTable>
</template>

<style scoped>
.names {
  min-width: 156px;
  vertical-align: middle;
}
</style>
