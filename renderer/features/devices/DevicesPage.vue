<script setup lang="ts">
import { RefreshCw } from '@lucide/vue';
import IconButton from '../../components/controls/IconButton.vue';
import PageFrame from '../../components/PageFrame.vue';
import { contributions } from '../../feature.ts';
import { useRuns } from '../../stores/runs.ts';
import BackendList from './BackendList.vue';
import SpeedTest from './SpeedTest.vue';

const runs = useRuns();
const sections = contributions('deviceSections');
</script>

<template>
  <PageFrame title="Devices" subtitle="What Weft can compute on">
    <template #actions>
      <IconButton :icon="RefreshCw" :disabled="runs.looking" @click="runs.findDevices()">
        Look again
      </IconButton>
    </template>
    <div class="stack readable">
      <BackendList />
      <SpeedTest />
      <component :is="component" v-for="({ component }, at) in sections" :key="at" />
    </div>
  </PageFrame>
</template>
