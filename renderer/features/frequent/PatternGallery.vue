<script setup lang="ts">
import { SearchX } from '@lucide/vue';
import { NButton } from 'naive-ui';
import { computed, watch } from 'vue';
import { frequentPatterns, supportChart } from '../../../electron/analyses/mining/frequent/chart.ts';
import { formatSize, patternOf } from '../../../electron/analyses/mining/frequent/labelled-shape.ts';
import { formatCount, formatQuantity } from '../../../electron/common/format.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import ChartCard from '../../components/ChartCard.vue';
import PageTurner from '../../components/controls/PageTurner.vue';
import SegmentedChoice from '../../components/controls/SegmentedChoice.vue';
import SelectBox from '../../components/controls/SelectBox.vue';
import DeferredPart from '../../components/DeferredPart.vue';
import EmptyState from '../../components/EmptyState.vue';
import { useNavigation } from '../../stores/navigation.ts';
import { listMatches } from '../matches/match-runs.ts';
import { galleryOf, labelsOf, pictureFor, queryFor, selectPatterns } from './gallery.ts';
import PatternCard from './PatternCard.vue';
import PatternGrid from './PatternGrid.vue';

const { run } = defineProps<{ run: RunRecord }>();
const { runAgain } = useNavigation();

const PAGE_SIZE = 36;
const view = galleryOf(run.id);
const all = frequentPatterns(run);
const support = run.parameters.support as number;

// Every label is on a frequent single edge.
const labels = [...new Set(all.filter(({ edges }) => edges.length === 1).flatMap(labelsOf))]
  .sort(new Intl.Collator('en', { numeric: true }).compare)
  .map((label) => ({ value: label, label }));
const sizes = [...Map.groupBy(all, ({ edges }) => edges.length)]
  .sort(([a], [b]) => a - b)
  .map(([value, group]) => ({
    value,
    label: `${formatSize(value, run.parameters.arcs === true)} (${formatCount(group.length)})`,
  }));

const kept = computed(() => selectPatterns(all, view));
const shown = computed(() => kept.value.slice((view.page - 1) * PAGE_SIZE, view.page * PAGE_SIZE));
const picture = computed(() => pictureFor(shown.value.map(patternOf)));
const bySupport = computed(() => selectPatterns(all, { ...view, order: 'support' }));
watch(kept, () => (view.page = 1));

const tally = computed(() => {
  const part = kept.value.length < all.length ? `${formatCount(kept.value.length)} of ` : '';
  return `${part}${formatQuantity(all.length, 'pattern')} with support of ${formatCount(support)} or more`;
});
</script>

<template>
  <EmptyState v-if="all.length === 0" :icon="SearchX" title="No pattern is that frequent">
    Not even a single edge between two labels has a support of {{ formatCount(support) }}.
    <template v-if="support > 1" #actions>
      <NButton size="small" @click="runAgain(run, { support: Math.ceil(support / 2) })"
        >Try half the support…</NButton
      >
    </template>
  </EmptyState>
  <template v-else>
    <div class="row wrap">
      <SelectBox
        v-model:value="view.labels"
        :width="220"
        :options="labels"
        label="With labels"
        size="small"
        placeholder="With labels…"
        max-tag-count="responsive"
        multiple
        filterable
        clearable
      />
      <SelectBox
        v-model:value="view.edges"
        :width="150"
        :options="sizes"
        label="Edges"
        size="small"
        placeholder="Any size"
        filterable
        clearable
      />
      <SegmentedChoice
        v-if="view.showing === 'gallery'"
        v-model="view.order"
        label="Order"
        :choices="{ support: 'By support', size: 'Largest first' }"
      />
      <span class="grow" />
      <SegmentedChoice
        v-model="view.showing"
        label="View"
        :choices="{ gallery: 'Gallery', chart: 'Chart' }"
      />
    </div>
    <div class="row tally">
      <span class="muted grow" role="status">{{ tally }}</span>
      <PageTurner
        v-if="view.showing === 'gallery' && kept.length > PAGE_SIZE"
        v-model="view.page"
        :count="Math.ceil(kept.length / PAGE_SIZE)"
      />
    </div>
    <EmptyState v-if="kept.length === 0" :icon="SearchX" title="No pattern fits these filters">
      <template #actions
        ><NButton size="small" @click="Object.assign(view, { labels: [], edges: null })"
          >Show all</NButton
        ></template
      >
    </EmptyState>
    <ChartCard
      v-else-if="view.showing === 'chart'"
      :spec="supportChart(bySupport)!"
      @pick="listMatches(run.datasetId, queryFor(bySupport[$event.dataIndex]!, run))"
      :height="380"
    />
    <PatternGrid v-else aria-label="Frequent patterns" :picture-width="picture.width">
      <DeferredPart v-for="found in shown" :key="all.indexOf(found)">
        <PatternCard :run="run" :found="found" :picture="picture" :highest="all[0]!.support" />
      </DeferredPart>
    </PatternGrid>
  </template>
</template>

<style scoped>
.tally {
  min-height: 24px;
  margin-block: -6px;
}
</style>
