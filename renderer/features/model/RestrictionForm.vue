<script setup lang="ts">
import { NAlert, NCheckbox } from 'naive-ui';
import { computed } from 'vue';
import type { AttributeRule, Facet } from '../../../electron/analyses/recommenders/questions/answers.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import NumberBox from '../../components/controls/NumberBox.vue';
import SelectBox from '../../components/controls/SelectBox.vue';
import { useQuery } from '../../components/use-query.ts';
import { api } from '../../rpc.ts';
import ListEditor from './ListEditor.vue';
import { useModels } from './store.ts';

const { run } = defineProps<{ run: RunRecord }>();
const models = useModels();
const lists = computed(() => models.listsOf(run));
const { answer: overview, failure } = useQuery(
  () => ({ runId: run.id }),
  (input) => api.model.overview(input),
);

function ruleOf({ name }: Facet, exclude = false): AttributeRule {
  return (
    lists.value.where?.find((rule) => rule.attribute === name && !!rule.exclude === exclude) ?? {
      attribute: name,
      exclude,
    }
  );
}

function change(rule: AttributeRule, changes: Partial<AttributeRule>): Promise<void> {
  const others = lists.value.where?.filter((other) => other !== rule) ?? [];
  const where = [...others, { attribute: rule.attribute, exclude: rule.exclude, ...changes }].filter(
    ({ values, least, most }) => values?.length || (least ?? most) !== undefined,
  );
  return models.changeLists(run, { where: where.length > 0 ? where : undefined });
}

function bound(facet: Facet, end: 'least' | 'most', value: number | null): Promise<void> {
  const rule = ruleOf(facet);
  return change(rule, { least: rule.least, most: rule.most, [end]: value ?? undefined });
}

/** Agreeing with the run is no choice, and leaves the dataset's other runs to their own. */
function includeSeen(wanted: boolean): Promise<void> {
  return models.changeLists(run, {
    includeSeen: wanted === !!run.parameters.includeSeen ? undefined : wanted,
  });
}
</script>

<template>
  <div class="form">
    <NAlert v-if="failure" type="error" class="wide">{{ failure.message }}</NAlert>
    <template v-for="facet in overview?.facets" :key="facet.name">
      <span class="ellipsis label" :title="facet.name">{{ facet.name }}</span>
      <div v-if="facet.type === 'text'" class="halves">
        <SelectBox
          v-for="exclude in [false, true]"
          :key="String(exclude)"
          :value="ruleOf(facet, exclude).values ?? []"
          :options="facet.values.map(({ value }) => ({ value, label: value }))"
          :placeholder="exclude ? 'None of…' : 'Any of…'"
          :label="`${facet.name}: ${exclude ? 'none' : 'any'} of`"
          multiple
          filterable
          clearable
          @update:value="change(ruleOf(facet, exclude), { values: $event })"
        />
      </div>
      <div v-else class="halves">
        <NumberBox
          v-for="end in ['least', 'most'] as const"
          :key="end"
          :value="ruleOf(facet)[end] ?? null"
          :placeholder="`${end === 'least' ? 'From' : 'To'} ${facet[end]}`"
          :label="`${facet.name}: at ${end}`"
          :show-button="false"
          clearable
          @update:value="bound(facet, end, $event)"
        />
      </div>
    </template>
    <span class="label">Ratings</span>
    <div class="halves">
      <NumberBox
        :value="lists.minRatings"
        :min="0"
        :max="2 ** 31"
        whole
        :step="5"
        placeholder="At least…"
        label="Least number of ratings"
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
      class="last"
      :checked="lists.includeSeen ?? !!run.parameters.includeSeen"
      @update:checked="includeSeen"
    >
      Also items that the user already has
    </NCheckbox>
  </div>
</template>

<style scoped>
.form,
.halves {
  display: grid;
  grid-template-columns: 84px minmax(0, 1fr);
  align-items: start;
  gap: 10px 8px;
}

.halves {
  grid-template-columns: repeat(2, minmax(0, 1fr));
}

.label {
  line-height: 30px;
}

.last {
  grid-column: 2;
}

.wide {
  grid-column: 1 / -1;
}
</style>
