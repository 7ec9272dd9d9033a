<script setup lang="ts">
import { ArrowLeft, Play } from '@lucide/vue';
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import type { MatchQuery } from '../../../electron/analyses/mining/match/spec.ts';
import { formatCount } from '../../../electron/common/format.ts';
import EmptyState from '../../components/EmptyState.vue';
import PageFrame from '../../components/PageFrame.vue';
import { useNavigation, type View } from '../../stores/navigation.ts';
import { useProject } from '../../stores/project.ts';
import { countMatches } from './match-runs.ts';
import MatchBrowser from './MatchBrowser.vue';
import MatchSummary from './MatchSummary.vue';

const { datasetId } = defineProps<{ datasetId: string; query: MatchQuery; total?: string; back: View }>();
const project = useProject();
const { show } = useNavigation();
const dataset = computed(() => project.dataset(datasetId));
</script>

<template>
  <PageFrame title="Matches">
    <template v-if="dataset" #subtitle
      ><span class="ellipsis">in {{ dataset.name }}</span></template
    >
    <template v-if="dataset" #actions>
      <NButton @click="show(back)">
        <template #icon><ArrowLeft :size="14" /></template>
        Back
      </NButton>
      <NButton v-if="total === undefined" type="primary" @click="countMatches(datasetId, query)">
        <template #icon><Play :size="14" /></template>
        Count them
      </NButton>
    </template>
    <template v-if="dataset">
      <MatchSummary
        :query="query"
        :figures="total === undefined ? [] : [{ label: 'Subgraphs', value: formatCount(total) }]"
      />
      <MatchBrowser :dataset-id="datasetId" :query="query" :total="total" />
    </template>
    <EmptyState v-else title="That graph is no longer in the project" />
  </PageFrame>
</template>
