<script setup lang="ts">
import { NAlert } from 'naive-ui';
import type { AttributeRule, Facet } from '../../../electron/common/recommenders/model-questions.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import NumberBox from '../../components/controls/NumberBox.vue';
import SelectBox from '../../components/controls/SelectBox.vue';
import { useQuery } from '../../components/use-query.ts';
import { api } from '../../rpc.ts';
import ListEditor from './ListEditor.vue';
import { useModels } from './store.ts';

const { run } = defineProps<{ run: RunRecord }>();
const asked = useModels().askedOf(run);
const { answer: overview, failure } = useQuery(
  () => ({ runId: run.id }),
  (input) => api.model.overview(input),
);

function ruleOf({ name }: Facet, exclude = false): AttributeRule {
  return (
    asked.where.find((rule) => rule.attribute === name && rule.exclude === exclude) ?? {
      attribute: name,
      exclude,
    }
  );
}

function change(rule: AttributeRule, changes: Partial<AttributeRule>): void {
  asked.where = [...asked.where.filter((other) => other !== rule), { ...rule, ...changes }];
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
          @update:value="change(ruleOf(facet), { [end]: $event ?? undefined })"
        />
      </div>
    </template>
    <span class="label">Ratings</span>
    <div class="halves">
      <NumberBox
        v-model:value="asked.minRatings"
        :min="0"
        :max="2 ** 31"
        :precision="0"
        :step="5"
        placeholder="At least…"
        label="Least number of ratings"
      />
      <span class="muted label">Leaves out little-known items</span>
    </div>
    <span class="label">Only these</span>
    <ListEditor v-model="asked.allow" :run-id="run.id" verb="Allow" />
    <span class="label">Never these</span>
    <ListEditor v-model="asked.deny" :run-id="run.id" verb="Deny" />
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

.wide {
  grid-column: 1 / -1;
}
</style>
