<script setup lang="ts">
import { RefreshCw } from '@lucide/vue';
import { NButton } from 'naive-ui';
import PageFrame from '../../components/PageFrame.vue';
import { contributions } from '../../feature.ts';
import { useRuns } from '../../stores/runs.ts';
import BackendList from './BackendList.vue';
import SpeedTest from './SpeedTest.vue';

const runs = useRuns();
const sections = contributions('deviceSections');
</script>

<template>
  <PageFrame title="Devices">
    <template #subtitle>What Weft can compute on</template>
    <template #actions>
      <NButton :disabled="runs.looking" @click="runs.findDevices()">
        <template #icon><RefreshCw :size="14" /></template>
        Look again
      </NButton>
    </template>
    <div class="stack sections">
      <BackendList />
      <SpeedTest />
      <component :is="component" v-for="({ component }, at) in sections" :key="at" />
    </div>
  </PageFrame>
</template>

<style scoped>
.sections {
  max-width: 1040px;
}
</style>
