<script setup lang="ts">
import { NAlert } from 'naive-ui';
import type { Finished } from '../../../electron/analyses/graph/links/spec.ts';
import { figuresOf, shownTables, warningsOf } from '../../../electron/analyses/results.ts';
import StatTiles from '../../components/StatTiles.vue';
import ResultTable from '../runs/ResultTable.vue';
import LikelyLinks from './LikelyLinks.vue';

defineProps<{ run: Finished }>();
</script>

<template>
  <template v-if="run.result.methods">
    <NAlert v-for="warning in warningsOf(run)" :key="warning" type="warning">{{ warning }}</NAlert>
    <StatTiles :stats="figuresOf(run)" />
    <div v-for="table in shownTables(run)" :key="table.name" class="stack tight">
      <ResultTable :table="table" />
    </div>
  </template>
  <LikelyLinks :key="run.id" :run="run" />
</template>
