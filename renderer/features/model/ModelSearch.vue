<script setup lang="ts">
import type { ModelSide } from '../../../electron/analyses/recommenders/model.ts';
import type { Named } from '../../../electron/analyses/recommenders/questions/answers.ts';
import SearchBox from '../../components/controls/SearchBox.vue';
import { api } from '../../rpc.ts';
import { useProject } from '../../stores/project.ts';
import { detailsOf, nounsFor } from './describe.ts';

const SHOWN = 8;

const { runId, side } = defineProps<{ runId: string; side: ModelSide; label: string }>();
defineEmits<{ pick: [found: Named] }>();

const nouns = nounsFor(useProject().run(runId)!);
</script>

<template>
  <SearchBox
    :label="label"
    :noun="side === 'users' ? nouns.user : nouns.item"
    :find="(text) => api.model.search({ runId, side, text, limit: SHOWN })"
    :details-of="(found: Named) => detailsOf(found, side === 'users' ? nouns.ofUser : nouns.ofItem)"
    @pick="$emit('pick', $event)"
  />
</template>
