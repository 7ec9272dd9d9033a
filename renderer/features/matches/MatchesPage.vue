<script setup lang="ts">
import { ArrowLeft, Play } from '@lucide/vue';
import { computed } from 'vue';
import type { MatchQuery } from '../../../electron/analyses/mining/match/spec.ts';
import { formatCount } from '../../../electron/common/format.ts';
import IconButton from '../../components/controls/IconButton.vue';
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
  <PageFrame title="Matches" :subtitle="dataset && `in ${dataset.name}`">
    <template v-if="dataset" #actions>
      <IconButton :icon="ArrowLeft" @click="show(back)">Back</IconButton>
      <IconButton
        v-if="total === undefined"
        :icon="Play"
        type="primary"
        @click="countMatches(datasetId, query)"
      >
        Count them
      </IconButton>
    </template>
    <template v-if="dataset">
      <MatchSummary
        :dataset-id="datasetId"
        :query="query"
        :figures="total === undefined ? [] : [{ label: 'Subgraphs', value: formatCount(total) }]"
      />
      <MatchBrowser :dataset-id="datasetId" :query="query" :total="total" />
    </template>
    <EmptyState v-else title="That graph is no longer in the project" />
  </PageFrame>
</template>
