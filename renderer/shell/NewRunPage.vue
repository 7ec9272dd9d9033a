<script setup lang="ts">
import { Play } from '@lucide/vue';
import { NAlert, NButton } from 'naive-ui';
import { computed, watch } from 'vue';
import type { DatasetRecord } from '../../electron/common/dataset.ts';
import {
  afterEdit,
  findProblems,
  parseParameters,
  withDefaultsFor,
  type Descriptor,
} from '../../electron/common/parameters/descriptor.ts';
import { defaultsOf, fieldsOf, fieldsThatApply } from '../../electron/common/parameters/fields.ts';
import { asSentence } from '../../electron/common/format.ts';
import { analysesFor, tabsOf } from '../analyses.ts';
import IconButton from '../components/controls/IconButton.vue';
import PageFrame from '../components/PageFrame.vue';
import ParameterForm from '../components/ParameterForm.vue';
import TabStrip from '../components/TabStrip.vue';
import { useAnalysisDraft } from '../components/use-analysis-draft.ts';
import { useDraft } from '../components/use-draft.ts';
import { applicable, contributions, features, screensOf } from '../feature.ts';
import { once } from '../once.ts';
import { useNavigation } from '../stores/navigation.ts';
import { useRuns } from '../stores/runs.ts';
import { backendObstacles } from './backend-obstacles.ts';
import { useEstimate } from './use-estimate.ts';

type Values = Record<string, unknown>;

const props = defineProps<{ dataset: DatasetRecord; analysis?: string; parameters?: Values }>();
const { show } = useNavigation();
const runs = useRuns();

const offered = analysesFor(props.dataset);
const isForSpark = props.dataset.location ?? runs.backend === 'spark';
const { chosen, draftKey, noteEdit, forget } = useAnalysisDraft(
  `new run/${props.dataset.id}`,
  props.analysis,
  (offered.find(({ sparkRules }) => isForSpark && sparkRules) ?? offered[0]!).name,
);
const descriptor = computed(() => offered.find(({ name }) => name === chosen.value)!);
const screens = computed(() => screensOf(chosen.value));

function startingValues(
  analysis: Descriptor,
  given: Values | undefined = screensOf(analysis.name).example,
): Values {
  return { ...defaultsOf(fieldsOf(analysis)), ...withDefaultsFor(analysis, props.dataset, given) };
}

const values = useDraft(
  () => draftKey.value,
  () => startingValues(descriptor.value),
);
if (props.parameters) values.value = startingValues(descriptor.value, props.parameters);
watch([chosen, values], ([tab], [before]) => tab === before && noteEdit());
const edited = computed({
  get: () => values.value,
  set: (next) => (values.value = afterEdit(descriptor.value, props.dataset, values.value, next)),
});

const fields = computed(() => fieldsOf(descriptor.value));
/** A hidden field's value is left out, so that it can neither block the run nor affect it. */
const request = computed((): Values => {
  const given = fieldsThatApply(fields.value, values.value).map(({ name }) => [name, values.value[name]]);
  return Object.fromEntries(given.filter(([, value]) => value !== undefined));
});
const problems = computed(() => findProblems(descriptor.value, request.value));
const obstacles = computed((): ReturnType<typeof backendObstacles> => {
  if (problems.value.length > 0) return [];
  const message = descriptor.value.obstacle?.(
    props.dataset,
    parseParameters(descriptor.value, request.value),
  );
  if (message !== undefined) return [{ message }];
  return backendObstacles(
    descriptor.value,
    request.value,
    props.dataset,
    (remedy) => (values.value = { ...values.value, ...remedy }),
  );
});
const draft = computed(() => ({ dataset: props.dataset, analysis: chosen.value, parameters: request.value }));
const memory = useEstimate(() => draft.value);
const isBlocked = computed(
  () =>
    problems.value.length + obstacles.value.length > 0 ||
    memory.value?.refusal !== undefined ||
    screens.value.isSettled?.(values.value) === false,
);
const notices = features.flatMap((feature) => feature.newRunNotices ?? []);

async function start(): Promise<void> {
  if (isBlocked.value) return;
  const [id] = await runs.start(props.dataset.id, chosen.value, [request.value]);
  forget();
  show({ kind: 'run', id: id! });
}
</script>

<template>
  <PageFrame title="New run" :subtitle="`on ${dataset.name}`">
    <template #side><TabStrip v-model="chosen" :tabs="tabsOf(offered, dataset)" upright /></template>
    <component
      :is="notice"
      v-for="(notice, at) in notices"
      :key="at"
      v-model:analysis="chosen"
      class="readable"
      :dataset="dataset"
    />
    <form
      :key="chosen"
      class="card stack readable"
      :aria-label="descriptor.label"
      @submit.prevent="once(draftKey, start)"
    >
      <h2>{{ descriptor.summary }}</h2>
      <NAlert v-for="{ message, way } in obstacles" :key="message" type="warning">
        <div class="row">
          <p class="grow">{{ message }}</p>
          <NButton v-if="way" size="small" @click="way.take()">{{ way.label }}</NButton>
        </div>
      </NAlert>
      <component
        :is="screens.form"
        v-if="screens.form"
        v-model="edited"
        :dataset="dataset"
        :draft-key="draftKey"
        :problems="problems"
      />
      <ParameterForm
        v-else
        v-model="edited"
        :descriptor="descriptor"
        :dataset="dataset"
        :problems="problems"
        :custom="screens.fields"
      />
      <NAlert
        v-for="{ message } in problems.filter(({ parameter }) => !parameter)"
        :key="message"
        type="error"
      >
        {{ asSentence(message) }}
      </NAlert>
      <footer class="row wrap ruled">
        <IconButton :icon="Play" type="primary" attr-type="submit" :disabled="isBlocked">
          {{ runs.active.length > 0 ? 'Add to the queue' : 'Start' }}
        </IconButton>
        <IconButton
          v-for="{ label, icon, perform } in applicable(contributions('formActions'), draft)"
          :key="label"
          :disabled="isBlocked"
          @click="once(label, () => perform(draft))"
          :icon="icon"
        >
          {{ label }}
        </IconButton>
        <NButton v-if="fields.length > 0" quaternary @click="values = startingValues(descriptor)"
          >Reset to defaults</NButton
        >
        <p
          v-if="memory"
          class="grow memory"
          :class="memory.refusal ? 'problem' : 'muted'"
          role="note"
          aria-label="Memory"
          aria-live="polite"
        >
          {{ memory.refusal ?? [memory.text, screens.memoryNote].join(' ').trim() }}
        </p>
      </footer>
    </form>
  </PageFrame>
</template>

<style scoped>
form.card {
  padding-bottom: 0;
}

footer .memory {
  flex-basis: 200px;
  margin-left: 16px;
}

/* The start button stays in sight under a long form. */
footer {
  position: sticky;
  bottom: -24px;
  z-index: 1;
  padding: 12px 0;
  background: var(--surface);
}
</style>
