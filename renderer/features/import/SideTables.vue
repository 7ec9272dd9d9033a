<script setup lang="ts">
import { Plus } from '@lucide/vue';
import { NButton } from 'naive-ui';
import type { DatasetKind } from '../../../electron/common/dataset.ts';
import IconButton from '../../components/controls/IconButton.vue';
import { fileName } from '../../file-name.ts';
import { api } from '../../rpc.ts';
import SideTableRow from './SideTableRow.vue';
import { useImport } from './store.ts';

defineProps<{ kind: DatasetKind }>();
const wizard = useImport();

async function choose(): Promise<void> {
  wizard.addSides(await api.import.choose('side-table'));
}
</script>

<template>
  <section class="card stack tight" aria-label="Names and attributes">
    <div>
      <h2>Names and attributes</h2>
      <p class="muted">
        A table with a row for each {{ kind === 'graph' ? 'vertex' : 'item or user' }}, such as
        {{ kind === 'graph' ? 'nodes.csv' : 'movies.csv' }}, lets results show names in place of ids.
      </p>
    </div>
    <SideTableRow
      v-for="(side, at) in wizard.sides"
      :key="`${at} ${side.file}`"
      :side="side"
      :kind="kind"
      @change="wizard.changeSide(side, $event)"
      @remove="wizard.sides.splice(at, 1)"
    />
    <div class="row wrap">
      <IconButton :icon="Plus" size="small" @click="choose">Add a table…</IconButton>
      <NButton v-for="file in wizard.files.slice(1)" :key="file" size="small" @click="wizard.addSides([file])"
        >Use {{ fileName(file) }}</NButton
      >
    </div>
  </section>
</template>
