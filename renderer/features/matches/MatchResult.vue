<script setup lang="ts">
import { SearchX } from '@lucide/vue';
import { NAlert, NButton } from 'naive-ui';
import { computed } from 'vue';
import type { ResultOf } from '../../../electron/common/parameters/descriptor.ts';
import type { match } from '../../../electron/analyses/mining/match/spec.ts';
import { chanceFigures } from '../../../electron/analyses/mining/chance.ts';
import { countFigures } from '../../../electron/analyses/mining/match/figures.ts';
import { formatCount } from '../../../electron/common/format.ts';
import { isActive, type RunRecord } from '../../../electron/common/run.ts';
import EmptyState from '../../components/EmptyState.vue';
import { useProject } from '../../stores/project.ts';
import { useRuns } from '../../stores/runs.ts';
import { listMatches, queryOf } from './match-runs.ts';
import MatchBrowser from './MatchBrowser.vue';
import MatchSummary from './MatchSummary.vue';

const { run } = defineProps<{ run: RunRecord }>();
const runs = useRuns();

const hasRows = !useProject().dataset(run.datasetId)?.location;
const query = queryOf(run);
const result = computed(() => run.result as ResultOf<typeof match> | null);
const soFar = computed(() => (runs.live?.runId === run.id ? runs.live.progress?.count : undefined));
const figures = computed(() => {
  const found = [...countFigures(run), ...chanceFigures(result.value ?? {}).reverse()];
  if (found.length > 0 || !isActive(run)) return found;
  return [{ label: 'Subgraphs so far', value: soFar.value ? formatCount(soFar.value) : '–' }];
});
</script>

<template>
  <NAlert v-if="!query" type="warning">This version of Weft cannot read the pattern of this run.</NAlert>
  <template v-else>
    <MatchSummary :dataset-id="run.datasetId" :query="query" :figures="figures" />
    <template v-if="result">
      <NAlert v-for="notice in result.notices" :key="notice" type="warning">{{ notice }}</NAlert>
      <EmptyState v-if="result.subgraphs === '0'" :icon="SearchX" title="No matches">
        The pattern does not occur here. Fewer edges, labels or conditions would ask for less{{
          query.induced ? ', as would matching that is not induced' : ''
        }}.
      </EmptyState>
      <MatchBrowser
        v-else-if="hasRows"
        :dataset-id="run.datasetId"
        :query="query"
        :total="result.subgraphs"
      />
    </template>
    <EmptyState
      v-else-if="hasRows && run.status !== 'failed'"
      :title="isActive(run) ? 'Still counting' : 'The count was not finished'"
    >
      Matches can be listed without the total.
      <template #actions
        ><NButton size="small" @click="listMatches(run.datasetId, query)">List matches</NButton></template
      >
    </EmptyState>
  </template>
</template>
