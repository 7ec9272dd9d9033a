<script setup lang="ts">
import { NButton, NCheckbox, NInput } from 'naive-ui';
import { computed, reactive, ref } from 'vue';
import type { DatasetKind } from '../../../electron/common/dataset.ts';
import { guessFormat, urlProblem, type ClusterLocation } from '../../../electron/common/spark/location.ts';
import SegmentedChoice from '../../components/controls/SegmentedChoice.vue';
import PageFrame from '../../components/PageFrame.vue';
import { once } from '../../once.ts';
import { api } from '../../rpc.ts';
import { useKept } from '../../stores/kept.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { useUndo } from '../../stores/undo.ts';
import { columnTitles, separatorTitles } from './describe.ts';

const GUESS = 'guess';
const kinds = { ratings: 'Ratings', graph: 'A graph' };
const formats = { parquet: 'Parquet', csv: 'CSV' };
const headers = { [GUESS]: 'Automatic', yes: 'Yes', no: 'No' };
const separators = { [GUESS]: 'Automatic', ...separatorTitles };

const { show } = useNavigation();
const kept = useKept();
const { typed, kind, chosenFormat, header, separator, directed, columns } = kept.keep('location', () => ({
  typed: ref(''),
  kind: ref<DatasetKind>('ratings'),
  chosenFormat: ref<ClusterLocation['format']>(),
  header: ref(GUESS),
  separator: ref(GUESS),
  directed: ref(true),
  columns: reactive<Record<string, string>>({}),
}));

useUndo().stopAt(() => [typed, kind, chosenFormat, header, separator, directed, columns]);

const url = computed(() => typed.value.trim());
const problem = computed(() => url.value && urlProblem(url.value));
const format = computed({
  get: () => chosenFormat.value ?? guessFormat(url.value),
  set: (next) => (chosenFormat.value = next),
});

async function add(): Promise<void> {
  if (!url.value || problem.value) return;
  const named = Object.keys(columnTitles[kind.value]).flatMap((key) =>
    columns[key] ? [[key, columns[key]]] : [],
  );
  const isText = format.value === 'csv';
  const location: ClusterLocation = {
    url: url.value,
    format: format.value,
    ...Object.fromEntries(named),
    ...(isText && header.value !== GUESS && { header: header.value === 'yes' }),
    ...(isText && separator.value !== GUESS && { separator: separator.value }),
  };
  const { id } = await api.spark.addLocation({ kind: kind.value, location, directed: directed.value });
  kept.forget('location');
  show({ kind: 'dataset', id });
}
</script>

<template>
  <PageFrame
    title="Add a cluster location"
    subtitle="A table that only Spark reads. The project keeps its address, and none of its rows."
  >
    <form
      class="card fields tall readable narrow"
      aria-label="Location"
      @submit.prevent="once('add location', add)"
    >
      <label class="label" for="location-url">Address</label>
      <div>
        <NInput
          v-model:value="typed"
          placeholder="hdfs:///data/ratings, or s3a://bucket/edges/*.csv"
          :status="problem ? 'error' : undefined"
          :input-props="{ id: 'location-url', spellcheck: false }"
        />
        <p v-if="problem" class="problem" role="alert">{{ problem }}</p>
      </div>
      <span class="label">Holds</span>
      <SegmentedChoice v-model="kind" label="Holds" :choices="kinds" />
      <span class="label">Format</span>
      <SegmentedChoice v-model="format" label="Format" :choices="formats" />
      <template v-if="format === 'csv'">
        <span class="label">Header</span>
        <SegmentedChoice v-model="header" label="Header" :choices="headers" />
        <span class="label">Separator</span>
        <SegmentedChoice v-model="separator" label="Separator" :choices="separators" />
      </template>
      <template v-for="(title, key) in columnTitles[kind]" :key="key">
        <label class="label" :for="`location-${key}`">{{ title }}</label>
        <NInput
          v-model:value="columns[key]"
          class="column"
          placeholder="Automatic; or a name, or a position from 1"
          :input-props="{ id: `location-${key}`, spellcheck: false }"
        />
      </template>
      <NCheckbox v-if="kind === 'graph'" v-model:checked="directed" class="under"
        >Edges have a direction</NCheckbox
      >
      <div class="under">
        <NButton type="primary" attr-type="submit" :disabled="!url || !!problem">Add</NButton>
      </div>
    </form>
  </PageFrame>
</template>

<style scoped>
.column {
  max-width: 340px;
}
</style>
