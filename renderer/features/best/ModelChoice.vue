<script setup lang="ts">
// The models of a blend, or those that a search may try. One that was given with its own settings keeps them.
import { NCheckbox } from 'naive-ui';
import { computed } from 'vue';
import { goalTasks, type Goal } from '../../../electron/analyses/recommenders/best/spec.ts';
import type { Ingredient } from '../../../electron/analyses/recommenders/blend/recipe.ts';
import { modelSpecs, taskOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import { asSentence } from '../../../electron/common/format.ts';

type Given = string | Ingredient;

const { parameters } = defineProps<{ dataset: unknown; parameters: { goal?: Goal }; problem?: string }>();
const given = defineModel<Given[] | undefined>();

const nameOf = (one: Given): string => (typeof one === 'string' ? one : one.model);
const groups = computed(() =>
  Object.entries({ ranking: 'For lists', rating: 'For ratings' })
    .filter(([task]) => !parameters.goal || task === goalTasks[parameters.goal])
    .map(([task, title]) => ({
      title,
      models: modelSpecs.filter(({ model }) => model.search && model.task === task),
    })),
);

function set(name: string, isChosen: boolean): void {
  const suits = (other: string): boolean =>
    other !== name && taskOf({ analysis: other }) === taskOf({ analysis: name });
  const others = (given.value ?? []).filter((one) => suits(nameOf(one)));
  const chosen = isChosen ? [...others, name] : others;
  given.value = chosen.length === 0 && parameters.goal ? undefined : chosen;
}
</script>

<template>
  <div class="stack tight">
    <div v-for="{ title, models } in groups" :key="title" class="row wrap" role="group" :aria-label="title">
      <span v-if="groups.length > 1" class="muted title">{{ title }}</span>
      <NCheckbox
        v-for="{ name, label } in models"
        :key="name"
        :checked="given?.map(nameOf).includes(name) ?? false"
        @update:checked="set(name, $event)"
      >
        {{ label }}
      </NCheckbox>
    </div>
    <p v-if="problem" class="small problem" role="alert">{{ asSentence(problem) }}</p>
  </div>
</template>

<style scoped>
.title {
  width: 80px;
}
</style>
