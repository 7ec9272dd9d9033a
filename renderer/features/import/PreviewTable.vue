<script setup lang="ts">
import { roleNames, type ImportPreview, type Role } from '../../../electron/common/import/preview.ts';
import ChoiceBox from './ChoiceBox.vue';
import type { Choice } from './choices.ts';
import { useImport } from './store.ts';

const { preview } = defineProps<{ preview: ImportPreview }>();
const wizard = useImport();

const choicesFor = (column: number): Choice<Role>[] =>
  Object.entries(roleNames[preview.kind]).map(([role, name]) => [
    role as Role,
    name === 'rating' && preview.columns[column]!.isCount ? 'Count' : name[0]!.toUpperCase() + name.slice(1),
  ]);
const isMain = (column: number): boolean => !['attribute', 'ignored'].includes(wizard.roles[column]!);
</script>

<template>
  <section class="card flush" :aria-busy="wizard.activity === 'previewing'">
    <div class="row heading">
      <h2>The first {{ preview.kind === 'graph' ? 'edges' : 'rows' }}</h2>
      <span v-if="wizard.missingRoles.length > 0" class="problem" role="alert">
        Choose a column for the {{ wizard.missingRoles.join(' and for the ') }}.
      </span>
      <span v-else-if="preview.table && preview.table.layout !== 'rows'" class="muted"
        >Each line unfolds into a row for each of its pairs.</span
      >
      <span v-else-if="preview.table" class="muted">Check the role of each column.</span>
      <span v-else-if="preview.rows.length === 0" class="muted"
        >There are none near the start of the file.</span
      >
    </div>
    <div class="scroller">
      <table class="unbroken" aria-label="Preview">
        <thead>
          <tr>
            <th class="line">Line</th>
            <th v-for="({ title }, column) in preview.columns" :key="column">
              <ChoiceBox
                v-if="preview.table"
                :label="`Role of ${title}`"
                :class="{ main: isMain(column) }"
                :choices="choicesFor(column)"
                :model-value="wizard.roles[column]"
                @update:model-value="wizard.assign(column, $event!)"
              />
              <div>{{ title }}</div>
            </th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="({ line, cells }, row) in preview.rows" :key="row" class="ruled">
            <td class="line">{{ line }}</td>
            <td
              v-for="(cell, column) in cells"
              :key="column"
              :class="{ ignored: wizard.roles[column] === 'ignored' }"
            >
              {{ cell }}
            </td>
          </tr>
        </tbody>
      </table>
    </div>
  </section>
</template>

<style scoped>
.heading {
  padding: 12px 16px 4px;
}

th,
td {
  padding: 3px 16px;
}

th {
  padding-block: 6px;
  font-weight: 600;
  vertical-align: bottom;
}

th select {
  margin-bottom: 6px;
  font-weight: 400;
}

th .main {
  border-color: var(--accent);
  color: var(--accent);
}

.line {
  width: 1%;
  color: var(--muted);
  font-weight: 400;
  text-align: right;
}

.ignored {
  opacity: 0.4;
}
</style>
