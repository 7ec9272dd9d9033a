<script setup lang="ts">
import { Play } from '@lucide/vue';
import { computed } from 'vue';
import type { DatasetRecord } from '../../electron/common/dataset.ts';
import { sizesOf } from '../../electron/common/datasets/describe-size.ts';
import IconButton from '../components/controls/IconButton.vue';
import PageFrame from '../components/PageFrame.vue';
import TabStrip from '../components/TabStrip.vue';
import { applicableToDataset, contributions } from '../feature.ts';
import { useNavigation } from '../stores/navigation.ts';
import ActionButtons from './ActionButtons.vue';

const { dataset, tab } = defineProps<{ dataset: DatasetRecord; tab?: string }>();
const { show, newRun } = useNavigation();

const tabs = computed(() => applicableToDataset(contributions('datasetTabs'), dataset));
const current = computed(() => tabs.value.find(({ id }) => id === tab) ?? tabs.value[0]!);
const size = computed(() =>
  dataset.location
    ? `${dataset.kind === 'graph' ? 'A graph' : 'Ratings'} on a cluster`
    : sizesOf(dataset).join(' · '),
);
</script>

<template>
  <PageFrame :title="dataset.name" :subtitle="size">
    <template #actions>
      <IconButton :icon="Play" type="primary" @click="newRun(dataset.id)"> New run </IconButton>
      <ActionButtons :subject="dataset" />
    </template>
    <template #tabs>
      <TabStrip
        :tabs="tabs"
        :model-value="current.id"
        @update:model-value="show({ kind: 'dataset', id: dataset.id, tab: $event })"
      />
    </template>
    <component :is="current.component" :key="current.id" :dataset="dataset" />
  </PageFrame>
</template>
