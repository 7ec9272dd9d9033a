<script setup lang="ts">
import { computed } from 'vue';
import type { MatchQuery } from '../../../electron/analyses/mining/match/spec.ts';
import { parsePattern } from '../../../electron/analyses/mining/pattern/parse.ts';
import PatternPicture from '../../components/pattern/PatternPicture.vue';
import { useProject } from '../../stores/project.ts';
import { explainQuery } from '../patterns/explain.ts';

const { query } = defineProps<{
  datasetId: string;
  query: MatchQuery;
  figures: { label: string; value: string }[];
}>();
const pattern = computed(() => parsePattern(query.pattern));
const box = computed(() =>
  pattern.value.vertices.length > 8 ? { width: 420, height: 190 } : { width: 190, height: 104 },
);
</script>

<template>
  <section class="card row wrap breakable summary" aria-label="Summary">
    <PatternPicture :pattern="pattern" v-bind="box" named />
    <div v-if="figures.length > 0" class="figures">
      <div v-for="{ label, value } in figures" :key="label" role="group" :aria-label="label">
        <dl>
          <dt class="muted small">{{ label }}</dt>
          <dd>{{ value }}</dd>
        </dl>
      </div>
    </div>
    <div class="small words">
      <p class="ellipsis text" :title="query.pattern">{{ query.pattern }}</p>
      <p
        v-for="sentence in explainQuery(pattern, query, useProject().dataset(datasetId))"
        :key="sentence"
        class="muted"
      >
        {{ sentence }}
      </p>
    </div>
  </section>
</template>

<style scoped>
.summary.card {
  gap: 8px 28px;
  padding-block: 8px;
}

/* Two to a column. */
.figures {
  display: grid;
  grid-auto-flow: column;
  grid-template-rows: auto auto;
  column-gap: 28px;
  min-width: 130px;
  line-height: 1.35;
}

.figures > :nth-child(odd) dd {
  margin-bottom: 4px;
  font-size: 24px;
  font-weight: 600;
}

.words {
  flex: 1 1 260px;
  min-width: 0;
}

.text {
  font-size: 13px;
  font-weight: 600;
}
</style>
