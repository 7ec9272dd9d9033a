<script setup lang="ts">
import { ArrowLeft, Filter, Network, TriangleAlert } from '@lucide/vue';
import { NButton, NCheckbox, NSpin } from 'naive-ui';
import { computed, ref } from 'vue';
import { communityColumn } from '../../../electron/analyses/graph/pictures/defaults.ts';
import type { GraphRecord } from '../../../electron/common/dataset.ts';
import { isActive, type RunRecord } from '../../../electron/common/run.ts';
import IconButton from '../../components/controls/IconButton.vue';
import PopoverPanel from '../../components/controls/PopoverPanel.vue';
import SegmentedChoice from '../../components/controls/SegmentedChoice.vue';
import DeferredPart from '../../components/DeferredPart.vue';
import EmptyState from '../../components/EmptyState.vue';
import EdgeCard from '../../components/graph/EdgeCard.vue';
import GraphStage from '../../components/graph/GraphStage.vue';
import LookFields from '../../components/graph/LookFields.vue';
import VertexCard from '../../components/graph/VertexCard.vue';
import ConditionEditor from '../../components/table/ConditionEditor.vue';
import ConditionTags from '../../components/table/ConditionTags.vue';
import TaskProgress from '../../components/TaskProgress.vue';
import { useQuery } from '../../components/use-query.ts';
import { isUnderWay, once } from '../../once.ts';
import { api } from '../../rpc.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { useProject } from '../../stores/project.ts';
import { useRuns } from '../../stores/runs.ts';
import { exploreVertex } from '../explorer/store.ts';
import { useNetwork } from './use-network.ts';

/** With `layout`, it is that run's result. */
const { dataset, layout } = defineProps<{ dataset: GraphRecord; layout?: RunRecord }>();
const network = useNetwork(
  () => dataset,
  () => layout,
);
const {
  state,
  columns,
  colour,
  size,
  where,
  opened,
  shows,
  awaited,
  live,
  picture,
  drawn,
  failure,
  loading,
  startsUnasked,
} = network;
const [runs, navigation] = [useRuns(), useNavigation()];

const names = { region: 'Network', canvas: 'Whole graph', status: 'Drawn' };
const [drawing, brokering] = [`draw ${dataset.id}`, `find the brokers of ${dataset.id}`];
const isFiltering = ref(false);
const isOfGroups = computed(() => drawn.value?.scene.isOfGroups);
const hasCommunities = computed(() => communityColumn(dataset, useProject().runs));
const isWaiting = computed(() => awaited.value && isActive(awaited.value));
const views = computed(() => ({
  vertices: 'Vertices',
  groups: colour.value?.title === 'Community' ? 'Communities' : 'Groups',
}));

const { answer: vertex } = useQuery(
  () => (isOfGroups.value ? undefined : state.selected),
  async (code) => (code === undefined ? undefined : api.explorer.vertex({ datasetId: dataset.id, code })),
);

/** In a picture of groups, a click or a search opens the group. */
async function select(code: number | undefined, opens = false): Promise<void> {
  if (!picture.value) return;
  [state.selected, state.edge] = [code, undefined];
  if (code !== undefined && opens && isOfGroups.value) await network.openGroupOf(code);
}

async function enter(code: number): Promise<void> {
  state.selected = undefined;
  await network.openGroupOf(code);
}

function selectEdge(ends: number[]): void {
  if (picture.value && !isOfGroups.value) [state.selected, state.edge] = [undefined, ends];
}

function show(what: 'vertices' | 'groups'): Promise<void> | undefined {
  [state.shows, state.opened, state.selected, state.edge] = [what, undefined, undefined, undefined];
  return picture.value ? undefined : once(drawing, network.draw);
}

async function colourByCommunity(): Promise<void> {
  state.colour = undefined;
  await network.draw();
}

function filter(condition: string): void {
  state.where = [...where.value, condition];
  isFiltering.value = false;
}
</script>

<template>
  <GraphStage
    :dataset="dataset"
    :drawn="drawn"
    :names="names"
    :loading="loading"
    :selected="state.selected"
    :edge="state.edge"
    spotlight
    @find="select($event.code, true)"
    @select="
      (code?: number, byClick?: boolean) =>
        byClick && isOfGroups && code !== undefined ? enter(code) : select(code)
    "
    @select-edge="selectEdge"
    @open="enter"
  >
    <EmptyState v-if="failure" title="This picture cannot be drawn" :icon="TriangleAlert">{{
      failure.message
    }}</EmptyState>
    <NSpin
      v-else-if="loading || isWaiting || startsUnasked || isUnderWay(drawing)"
      size="small"
      description="Preparing the picture"
    />
    <EmptyState v-else-if="picture" title="No vertex passes the filter" :icon="Filter">
      <template #actions><NButton size="small" @click="state.where = []">Clear the filter</NButton></template>
    </EmptyState>
    <EmptyState
      v-else
      :title="awaited?.failure ? `${awaited.name} failed` : 'See the whole graph'"
      :icon="awaited?.failure ? TriangleAlert : Network"
    >
      {{
        awaited?.failure?.message ??
        'Weft finds its communities and lays it out. Both are runs, which the project keeps.'
      }}
      <template #actions>
        <NButton type="primary" @click="once(drawing, network.draw)">Draw the network</NButton>
        <NButton v-if="awaited?.failure" @click="navigation.show({ kind: 'run', id: awaited.id })"
          >Open the run</NButton
        >
      </template>
    </EmptyState>
    <template #foot>
      <TaskProgress
        v-if="isWaiting && !layout"
        class="ruled waiting"
        :progress="live?.progress ?? { stage: 'Waiting for the runs ahead of it', fraction: 0 }"
        :seconds-left="live?.secondsLeft"
        @cancel="runs.cancel([awaited!.id, ...(state.started ?? [])])"
      />
    </template>
    <template #side>
      <DeferredPart>
        <section class="card fields" aria-label="Looks and filter">
          <template v-if="opened">
            <span>Show</span>
            <div class="row">
              <b class="grow ellipsis" :title="opened.title">{{ opened.title }}</b>
              <IconButton :icon="ArrowLeft" size="small" @click="show(shows)">Back</IconButton>
            </div>
          </template>
          <template v-else-if="colour?.categorical">
            <span>Show</span>
            <SegmentedChoice :model-value="shows" label="Show" :choices="views" @update:model-value="show" />
          </template>
          <LookFields
            :dataset-id="dataset.id"
            :columns="columns"
            plain-colour="All alike"
            :size-fixed="isOfGroups ? 'Members' : undefined"
            :colour="colour?.key"
            :size="size?.key"
            @update:colour="state.colour = $event ?? null"
            @update:size="state.size = $event ?? null"
          />
          <NButton
            v-if="!hasCommunities && picture"
            class="under"
            size="small"
            :loading="isWaiting"
            @click="once(drawing, colourByCommunity)"
          >
            Find the communities
          </NButton>
          <NButton
            class="under"
            size="small"
            title="Sizes and names the vertices by betweenness: how many shortest paths pass through each"
            :loading="isUnderWay(brokering)"
            :disabled="isOfGroups || !picture"
            @click="once(brokering, network.sizeByBrokers)"
          >
            Find the brokers
          </NButton>
          <span>Filter</span>
          <PopoverPanel v-model:show="isFiltering" label="Add filter" placement="bottom-end" :width="520">
            <template #trigger
              ><IconButton :icon="Filter" size="small" :disabled="columns.length === 0"
                >Add filter</IconButton
              ></template
            >
            <ConditionEditor :columns="columns.filter(({ axis }) => !axis)" @add="filter" />
          </PopoverPanel>
          <ConditionTags :model-value="where" :columns="columns" @update:model-value="state.where = $event" />
          <NCheckbox v-model:checked="state.hasNames" class="whole">Show names</NCheckbox>
        </section>
      </DeferredPart>
      <EdgeCard v-if="state.edge" :dataset="dataset" :ends="state.edge" />
      <VertexCard v-else-if="vertex" :dataset-id="dataset.id" :vertex="vertex" :columns="columns">
        <template #actions>
          <NButton size="small" @click="exploreVertex(dataset.id, vertex.id)">Explore</NButton>
          <NButton v-if="colour?.categorical" size="small" @click="network.openGroupOf(vertex.code)">
            Open its {{ colour.title === 'Community' ? 'community' : 'group' }}
          </NButton>
        </template>
        <p v-if="drawn && !drawn.scene.codes.includes(vertex.code)" class="muted">
          It is not in this picture.
        </p>
      </VertexCard>
      <p v-else-if="picture" class="muted hint">
        {{ isOfGroups ? 'Click a disc to open it.' : 'Click a vertex or an edge for its details.' }} Drag to
        move, and scroll to zoom. By keyboard, Page Down goes from the largest to the smallest, and Enter
        opens a group.
      </p>
    </template>
  </GraphStage>
</template>

<style scoped>
.fields :deep(.words) {
  max-width: 200px;
}

.waiting {
  padding: 10px 12px;
}
</style>
