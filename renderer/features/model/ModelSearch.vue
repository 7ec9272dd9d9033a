<script setup lang="ts">
import type { ModelSide } from '../../../electron/analyses/recommenders/model.ts';
import type { Named } from '../../../electron/analyses/recommenders/questions/answers.ts';
import SearchBox from '../../components/controls/SearchBox.vue';
import { api } from '../../rpc.ts';
import { detailsOf } from './describe.ts';

const SHOWN = 8;

defineProps<{ runId: string; side: ModelSide; label: string }>();
defineEmits<{ pick: [found: Named] }>();
</script>

<template>
  <SearchBox
    :label="label"
    :noun="side === 'users' ? 'user' : 'item'"
    :find="(text) => api.model.search({ runId, side, text, limit: SHOWN })"
    :details-of="detailsOf"
    @pick="$emit('pick', $event)"
  />
</template>
