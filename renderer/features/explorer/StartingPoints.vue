<script setup lang="ts">
import { Waypoints } from '@lucide/vue';
import { NButton } from 'naive-ui';
import { formatCount } from '../../../electron/common/format.ts';
import EmptyState from '../../components/EmptyState.vue';
import { useQuery } from '../../components/use-query.ts';
import { api } from '../../rpc.ts';

const { datasetId } = defineProps<{ datasetId: string }>();
defineEmits<{ choose: [id: string] }>();
const { answer: hubs, failure } = useQuery(
  () => ({ datasetId }),
  (request) => api.explorer.hubs(request),
);
</script>

<template>
  <EmptyState title="Choose a vertex to start from" :icon="Waypoints">
    {{ failure?.message ?? 'Search by id or name, or take one of those with the most neighbours.' }}
    <template #actions>
      <div class="row wrap hubs">
        <NButton
          v-for="{ id, name, degree } in hubs"
          :key="id"
          size="small"
          :title="name"
          @click="$emit('choose', id)"
        >
          <span class="ellipsis name">{{ name }}</span>
          <span class="muted">{{ formatCount(degree) }}</span>
        </NButton>
      </div>
    </template>
  </EmptyState>
</template>

<style scoped>
.hubs {
  justify-content: center;
  max-width: 520px;
}

.name {
  max-width: 190px;
  margin-right: 8px;
  line-height: 1.4;
}
</style>
