<script setup lang="ts">
import type { Descriptor } from '../../../electron/common/parameters/descriptor.ts';
import { hasParameter } from '../../../electron/analyses/experiments/sweep.ts';
import SegmentedChoice from '../../components/controls/SegmentedChoice.vue';
import TextBox from '../../components/controls/TextBox.vue';
import { draftFields } from '../../components/use-draft.ts';
import type { SearchDraft } from './draft.ts';

const { descriptor } = defineProps<{ descriptor: Descriptor }>();
const model = defineModel<SearchDraft>({ required: true });
const search = draftFields(model);

const ways = { grid: 'Every combination', random: 'Random' };
const repeats: [SearchDraft['repeat'], string][] = [['once', 'Once']];
if (hasParameter(descriptor, 'fold')) repeats.push(['folds', 'On every fold']);
if (hasParameter(descriptor, 'seed')) repeats.push(['seeds', 'With several seeds']);
</script>

<template>
  <div class="row wrap ruled divided">
    <span class="label" title="Random tries a set number of settings, which suits many parameters"
      >Search</span
    >
    <SegmentedChoice v-model="search.way" label="Search" :choices="ways" />
    <template v-if="search.way === 'random'">
      <TextBox v-model="search.trials" label="Trials" size="small" :width="64" />
      settings, drawn with seed
      <TextBox v-model="search.seed" label="Search seed" size="small" :width="64" />
    </template>
  </div>
  <div v-if="repeats.length > 1" class="row wrap">
    <span class="label" title="Repeats show how much of a difference is chance">Run each setting</span>
    <SegmentedChoice v-model="search.repeat" label="Run each setting" :choices="repeats" />
    <template v-if="search.repeat === 'seeds'">
      <TextBox v-model="search.seeds" label="Seeds" size="small" :width="64" />
      seeds
    </template>
  </div>
</template>

<style scoped>
.divided {
  padding-top: 12px;
}

.label {
  flex: none;
  width: 158px;
}

@media (width < 1100px) {
  .label {
    width: 134px;
  }
}
</style>
