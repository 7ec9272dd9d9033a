<script setup lang="ts">
// Makes conditions on one part of a pattern, or else on every edge, and shows them all.
import { computed } from 'vue';
import { patternColumns } from '../../../electron/analyses/mining/pattern/conditions.ts';
import type { Pattern } from '../../../electron/analyses/mining/pattern/pattern.ts';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import ConditionEditor from '../../components/table/ConditionEditor.vue';
import ConditionTags from '../../components/table/ConditionTags.vue';
import type { Part } from './sketch.ts';

const { dataset, pattern, part } = defineProps<{ dataset: DatasetRecord; pattern: Pattern; part?: Part }>();
const where = defineModel<string[]>();

const all = computed(() => patternColumns(dataset, pattern));
const own = computed(() =>
  all.value.filter(({ of, at }) => at === part?.at && (of === 'vertices') === (part?.kind === 'vertex')),
);

/** An edge after the first is often held to the one before it. */
const hints = computed(() => {
  const before = all.value.find(
    ({ of, at, stored }) => of === 'rows' && at === (part?.at ?? 0) - 1 && stored.key === 'value',
  );
  const value = own.value.find(({ stored }) => stored.key === 'value');
  return before && value ? { [value.title]: `100, or 0.9 * ${before.title}` } : {};
});

function set(conditions: string[]): void {
  where.value = conditions.length > 0 ? [...new Set(conditions)] : undefined;
}
</script>

<template>
  <div class="stack tight">
    <ConditionEditor
      :key="JSON.stringify(part)"
      :columns="own"
      :others="all"
      :offers="hints"
      @add="set([...(where ?? []), $event])"
    />
    <ConditionTags :model-value="where" :columns="all" @update:model-value="set" />
  </div>
</template>
