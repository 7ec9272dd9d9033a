<script setup lang="ts">
import { NAlert, NButton } from 'naive-ui';
import { warningsOf } from '../../../electron/analyses/results.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import { useNavigation } from '../../stores/navigation.ts';
import FoundSoFar from './FoundSoFar.vue';
import PatternGallery from './PatternGallery.vue';

const { run } = defineProps<{ run: RunRecord }>();
const { runAgain } = useNavigation();
</script>

<template>
  <NAlert v-for="warning in warningsOf(run)" :key="warning" type="warning">
    <div class="row">
      <p class="grow">{{ warning }}</p>
      <NButton size="small" @click="runAgain(run, { support: 2 * (run.parameters.support as number) })">
        Try twice the support…
      </NButton>
    </div>
  </NAlert>
  <PatternGallery v-if="run.result" :run="run" />
  <FoundSoFar v-else :run="run" />
</template>
