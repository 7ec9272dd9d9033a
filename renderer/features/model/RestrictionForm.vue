<script setup lang="ts">
import { NAlert, NCheckbox } from 'naive-ui';
import { computed } from 'vue';
import { storedColumns } from '../../../electron/common/datasets/table-columns.ts';
import { heading, plural } from '../../../electron/common/datasets/words.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import NumberBox from '../../components/controls/NumberBox.vue';
import ConditionEditor from '../../components/table/ConditionEditor.vue';
import ConditionTags from '../../components/table/ConditionTags.vue';
import { useProject } from '../../stores/project.ts';
import { nounsFor } from './describe.ts';
import ListEditor from './ListEditor.vue';
import { useModels } from './store.ts';
import { useOverview } from './use-overview.ts';

const { run } = defineProps<{ run: RunRecord }>();
const models = useModels();
const counted = nounsFor(run).ofItem;
const lists = computed(() => models.listsOf(run));
const { answer: overview, failure } = useOverview(() => run.id);

const project = useProject();
const columns = computed(() => storedColumns(project.dataset(run.datasetId)!, 'items'));
const offers = computed(() =>
  Object.fromEntries(
    (overview.value?.facets ?? []).map((facet) => [
      facet.name,
      facet.type === 'text' ? facet.values.map(({ value }) => value) : `${facet.least} to ${facet.most}`,
    ]),
  ),
);

function change(where: string[]): Promise<void> {
  return models.changeLists(run, { where: where.length > 0 ? where : undefined });
}

/** Agreeing with the run is no choice, and leaves the dataset's other runs to their own. */
function includeSeen(wanted: boolean): Promise<void> {
  return models.changeLists(run, {
    includeSeen: wanted === !!run.parameters.includeSeen ? undefined : wanted,
  });
}
</script>

<template>
  <div class="fields tall">
    <NAlert v-if="failure" type="error" class="whole">{{ failure.message }}</NAlert>
    <ConditionTags :model-value="lists.where ?? []" :columns="columns" @update:model-value="change" />
    <ConditionEditor :columns="columns" :offers="offers" @add="change([...(lists.where ?? []), $event])" />
    <span class="label">{{ heading(counted) }}</span>
    <div class="fields halves">
      <NumberBox
        :value="lists.minRatings"
        :min="0"
        :max="2 ** 31"
        whole
        :step="5"
        :placeholder="run.result?.wellRatedFrom ? `${run.result.wellRatedFrom} by default` : 'At least…'"
        :label="`Least number of ${plural(counted)}`"
        @update:value="models.changeLists(run, { minRatings: $event ?? undefined })"
      />
      <span class="muted label">Leaves out little-known items</span>
    </div>
    <span class="label">Only these</span>
    <ListEditor
      :list="lists.allow"
      :run-id="run.id"
      verb="Allow"
      @change="models.changeLists(run, { allow: $event })"
    />
    <span class="label">Never these</span>
    <ListEditor
      :list="lists.deny"
      :run-id="run.id"
      verb="Deny"
      @change="models.changeLists(run, { deny: $event })"
    />
    <NCheckbox
      class="under"
      :checked="lists.includeSeen ?? !!run.parameters.includeSeen"
      @update:checked="includeSeen"
    >
      Also items that the user already has
    </NCheckbox>
  </div>
</template>

<style scoped>
.halves {
  grid-template-columns: repeat(2, minmax(0, 1fr));
  gap: 8px;
}
</style>
