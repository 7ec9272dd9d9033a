<script setup lang="ts">
import type { Descriptor } from '../../../electron/common/parameters/descriptor.ts';
import { hasParameter } from '../../../electron/analyses/experiments/sweep.ts';
import SegmentedChoice from '../../components/controls/SegmentedChoice.vue';
import type { SearchDraft } from './draft.ts';
import DraftBox from './DraftBox.vue';

const { descriptor } = defineProps<{ descriptor: Descriptor }>();
const search = defineModel<SearchDraft>({ required: true });

const ways = [
  ['grid', 'Every combination'],
  ['random', 'Random'],
] as const;
const repeats: [SearchDraft['repeat'], string][] = [['once', 'Once']];
if (hasParameter(descriptor, 'fold')) repeats.push(['folds', 'On every fold']);
if (hasParameter(descriptor, 'seed')) repeats.push(['seeds', 'With several seeds']);

function change(changes: Partial<SearchDraft>): void {
  search.value = { ...search.value, ...changes };
}
</script>

<template>
  <div class="row divided">
    <span class="label" title="Random tries a set number of settings, which suits many parameters"
      >Search</span
    >
    <SegmentedChoice
      :model-value="search.way"
      label="Search"
      :choices="ways"
      @update:model-value="change({ way: $event })"
    />
    <template v-if="search.way === 'random'">
      <DraftBox
        :model-value="search.trials"
        label="Trials"
        size="small"
        @update:model-value="change({ trials: $event })"
      />
      settings, drawn with seed
      <DraftBox
        :model-value="search.seed"
        label="Search seed"
        size="small"
        @update:model-value="change({ seed: $event })"
      />
    </template>
  </div>
  <div v-if="repeats.length > 1" class="row">
    <span class="label" title="Repeats show how much of a difference is chance">Run each setting</span>
    <SegmentedChoice
      :model-value="search.repeat"
      label="Run each setting"
      :choices="repeats"
      @update:model-value="change({ repeat: $event })"
    />
    <template v-if="search.repeat === 'seeds'">
      <DraftBox
        :model-value="search.seeds"
        label="Seeds"
        size="small"
        @update:model-value="change({ seeds: $event })"
      />
      seeds
    </template>
  </div>
</template>

<style scoped>
.row {
  flex-wrap: wrap;
}

.divided {
  padding-top: 12px;
  border-top: 1px solid var(--border);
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
