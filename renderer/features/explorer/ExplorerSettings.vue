<script setup lang="ts">
import { Dices } from '@lucide/vue';
import { NCheckbox } from 'naive-ui';
import { computed } from 'vue';
import { missingWeights } from '../../../electron/analyses/graph/solver/parameters.ts';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import {
  MOST_EDGE_TYPES,
  MOST_HOPS,
  MOST_SAMPLED_VERTICES,
  type Exploration,
} from '../../../electron/common/graphs/exploration.ts';
import type { VertexColumnInfo } from '../../../electron/common/graphs/vertex-columns.ts';
import { labelAttributes } from '../../../electron/common/datasets/label-attributes.ts';
import IconButton from '../../components/controls/IconButton.vue';
import NumberBox from '../../components/controls/NumberBox.vue';
import SegmentedChoice from '../../components/controls/SegmentedChoice.vue';
import SelectBox from '../../components/controls/SelectBox.vue';
import LookFields from '../../components/graph/LookFields.vue';
import { draftFields } from '../../components/use-draft.ts';
import { useQuery } from '../../components/use-query.ts';
import { api } from '../../rpc.ts';
import { change, explorerOf } from './store.ts';

const { dataset, columns } = defineProps<{ dataset: DatasetRecord; columns: VertexColumnInfo[] }>();
const state = explorerOf(dataset.id);
const set = (changes: Partial<Exploration>): void => change(state, changes);
const now = draftFields(computed({ get: () => state.steps.now, set }));
const follow = (chosen: string[]): void => set({ edgeTypes: chosen.length > 0 ? [...chosen] : undefined });

const hops = Array.from({ length: MOST_HOPS + 1 }, (_, at) => [at, String(at)] as const);
const directions = { both: 'Both', out: 'Out', in: 'In' };

const picks = { random: 'Random', heaviest: 'Heaviest' };
/** Without weights, the pair with more rows is the heavier. */
const hasWeights = computed(() => !missingWeights(dataset, { weighted: true }));

const asOption = (name: string): { label: string; value: string } => ({ label: name, value: name });
const attributes = computed(() => labelAttributes(dataset, 'rows').map(asOption));
const { answer: types } = useQuery(
  () => state.steps.now.edgeLabel,
  async (attribute) => {
    if (attribute === undefined) return [];
    const { labels } = await api.mining.labels({
      datasetId: dataset.id,
      owner: 'rows',
      attribute,
      limit: MOST_EDGE_TYPES,
    });
    return labels
      .map(({ label }) => asOption(label))
      .sort((a, b) => a.label.localeCompare(b.label, 'en', { numeric: true }));
  },
);
</script>

<template>
  <section class="card fields" aria-label="Sampling and looks">
    <span title="How many steps the sample goes from its starting vertices">Hops</span>
    <SegmentedChoice v-model="now.hops" label="Hops" :choices="hops" />
    <span title="The most edges of each type that are drawn at a vertex">Fan-out</span>
    <div class="row">
      <NumberBox
        class="grow"
        size="small"
        :value="state.steps.now.fanOut"
        :min="1"
        :max="MOST_SAMPLED_VERTICES"
        whole
        :show-button="false"
        lazy
        label="Fan-out"
        @update:value="$event && set({ fanOut: $event })"
      >
        <template v-if="state.steps.now.edgeLabel !== undefined" #suffix
          ><span class="muted">each type</span></template
        >
      </NumberBox>
      <IconButton
        :icon="Dices"
        label="Draw another sample"
        :quaternary="false"
        :disabled="now.heaviest"
        @click="now.seed++"
      />
    </div>
    <template v-if="hasWeights">
      <span title="Which of a vertex’s edges are drawn, when it has more than the fan-out">Edges</span>
      <SegmentedChoice
        label="Edges"
        :choices="picks"
        :model-value="now.heaviest ? 'heaviest' : 'random'"
        @update:model-value="now.heaviest = $event === 'heaviest'"
      />
    </template>
    <template v-if="dataset.directed !== false">
      <span title="Which way edges are followed from a vertex">Direction</span>
      <SegmentedChoice v-model="now.direction" label="Direction" :choices="directions" />
    </template>
    <template v-if="attributes.length > 0">
      <span title="The attribute that sorts edges into types, each sampled apart">Edge type</span>
      <SelectBox
        size="small"
        placeholder="None"
        filterable
        clearable
        :options="attributes"
        :value="state.steps.now.edgeLabel ?? null"
        label="Edge type"
        @update:value="set({ edgeLabel: $event ?? undefined, edgeTypes: undefined })"
      />
    </template>
    <template v-if="state.steps.now.edgeLabel !== undefined">
      <span title="Only edges of these types are followed">Follow</span>
      <SelectBox
        size="small"
        placeholder="Every type"
        max-tag-count="responsive"
        multiple
        filterable
        clearable
        :options="types ?? []"
        :value="state.steps.now.edgeTypes ?? []"
        label="Types to follow"
        @update:value="follow"
      />
    </template>
    <LookFields
      v-model:colour="state.colour"
      v-model:size="state.size"
      :dataset-id="dataset.id"
      :columns="columns"
      plain-colour="Hops"
    />
    <NCheckbox
      v-model:checked="now.induced"
      class="whole"
      title="Also draws the edges that the sampling did not follow"
    >
      Show all edges among them
    </NCheckbox>
  </section>
</template>
