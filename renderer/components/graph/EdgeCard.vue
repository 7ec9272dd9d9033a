<script setup lang="ts">
// The dataset's rows between two vertices, given by their codes.
import { formatCell } from '../../../electron/common/conditions/columns.ts';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import { formatCount, formatQuantity } from '../../../electron/common/format.ts';
import { api } from '../../rpc.ts';
import { useQuery } from '../use-query.ts';

const { dataset, ends } = defineProps<{ dataset: DatasetRecord; ends: number[] }>();
const { answer, failure } = useQuery(
  () => ({ datasetId: dataset.id, one: ends[0]!, other: ends[1]! }),
  (request) => api.explorer.edgeRows(request),
);
</script>

<template>
  <section class="card stack tight breakable details" aria-label="Edge" tabindex="0">
    <p v-if="failure" class="problem" role="alert">{{ failure.message }}</p>
    <template v-else-if="answer">
      <h2>{{ answer.names.join(' and ') }}</h2>
      <p class="muted">
        {{ formatQuantity(answer.total, 'row')
        }}{{
          answer.rows.length < answer.total
            ? `, of which these are the first ${formatCount(answer.rows.length)}`
            : ''
        }}
      </p>
      <ul aria-label="Rows">
        <li v-for="({ isForward, values }, at) in answer.rows" :key="at" class="ruled">
          {{
            (isForward ? answer.names : answer.names.toReversed()).join(
              dataset.directed === false ? ' – ' : ' → ',
            )
          }}
          <div v-for="(column, place) in answer.columns" :key="column.key" class="row small">
            <span class="muted grow">{{ column.title }}</span>
            <span>{{ formatCell(values[place] ?? null, column) }}</span>
          </div>
        </li>
      </ul>
    </template>
  </section>
</template>

<style scoped>
li {
  padding: 4px 0;
}
</style>
