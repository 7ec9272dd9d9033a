<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import {
  describeMark,
  formatRatio,
  leaderNames,
  type Community,
} from '../../../electron/analyses/graph/communities/community.ts';
import type { Finished } from '../../../electron/analyses/graph/communities/spec.ts';
import { formatQuantity } from '../../../electron/common/format.ts';
import { once } from '../../once.ts';
import { api } from '../../rpc.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { showInExplorer } from '../explorer/store.ts';

/** More than this is no longer a picture that can be read. */
const MOST_EXPLORED = 1000;
const MOST_TIES = 4;

const { run, community } = defineProps<{ run: Finished; community: Community }>();
defineEmits<{ choose: [community: number] }>();
const navigation = useNavigation();

const query = computed(() => ({ datasetId: run.datasetId, runId: run.id, community: community.community }));
const ties = computed(() =>
  run.result.ties
    .filter(({ from, to }) => [from, to].includes(community.community))
    .slice(0, MOST_TIES)
    .map((tie) => ({ ...tie, other: run.result.largest[tie.from + tie.to - community.community - 1]! })),
);

async function explore(): Promise<void> {
  showInExplorer(run.datasetId, await api.structure.members({ ...query.value, limit: MOST_EXPLORED }));
}

async function save(): Promise<void> {
  const { view } = navigation;
  const { id } = await api.structure.saveCommunity({ ...query.value, reuse: true });
  if (navigation.view === view) navigation.show({ kind: 'dataset', id });
}
</script>

<template>
  <section class="card stack breakable" aria-label="Chosen community">
    <div>
      <h2>Community {{ community.community }}</h2>
      <p class="muted">
        {{ formatQuantity(community.vertices, 'vertex', 'vertices') }} and
        {{ formatQuantity(community.edges, 'edge') }}
      </p>
    </div>
    <div class="row wrap">
      <NButton size="small" type="primary" @click="once('explore a community', explore)">
        {{ community.vertices > MOST_EXPLORED ? 'Explore its top 1,000' : 'Explore' }}
      </NButton>
      <NButton size="small" @click="once('save a community', save)">Save as dataset</NButton>
    </div>
    <div>
      <h3>Leading members</h3>
      <p v-for="{ id, name } in community.leaders" :key="id" class="ellipsis" :title="name ?? id">
        {{ name ?? id }}
      </p>
    </div>
    <div v-if="community.marks.length > 0">
      <h3>Marked by</h3>
      <p v-for="mark in community.marks" :key="mark.attribute">{{ describeMark(mark) }}</p>
    </div>
    <div v-if="ties.length > 0">
      <h3>Most tied to</h3>
      <button
        v-for="{ other, edges, ratio } in ties"
        :key="other.community"
        type="button"
        class="plain row tie"
        :title="`${formatRatio(ratio)} what their degrees alone would give`"
        @click="$emit('choose', other.community)"
      >
        <span class="grow ellipsis">{{ other.community }} · {{ leaderNames(other, 1) }}</span>
        <span class="muted unbroken">{{ formatQuantity(edges, 'edge') }}</span>
      </button>
    </div>
  </section>
</template>

<style scoped>
.tie {
  width: 100%;
  text-align: left;
}

.tie:hover {
  color: var(--accent);
}
</style>
