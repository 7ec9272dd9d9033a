<script setup lang="ts">
import { Funnel } from '@lucide/vue';
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import { MAX_LIST_LENGTH } from '../../../electron/common/descriptors/als.ts';
import { formatQuantity } from '../../../electron/common/format.ts';
import type { AttributeRule } from '../../../electron/common/recommenders/model-questions.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import NumberBox from '../../components/controls/NumberBox.vue';
import PopoverPanel from '../../components/controls/PopoverPanel.vue';
import RestrictionForm from './RestrictionForm.vue';
import { restrictionOf, unrestricted, useModels } from './store.ts';

const { run } = defineProps<{ run: RunRecord }>();
const asked = useModels().askedOf(run);

function describeRule({ attribute, values, least, most, exclude }: AttributeRule): string {
  if (values) return `${exclude ? 'no ' : ''}${values.join(' or ')}`;
  const bounds = [least !== undefined && `from ${least}`, most !== undefined && `to ${most}`];
  return [attribute, ...bounds].filter(Boolean).join(' ');
}

const summary = computed(() => {
  const { where = [], allow, deny, minRatings } = restrictionOf(asked);
  const parts = [
    ...where.map(describeRule),
    minRatings && `at least ${formatQuantity(minRatings, 'rating')}`,
    allow && `${formatQuantity(allow.length, 'item')} allowed`,
    deny && `${formatQuantity(deny.length, 'item')} denied`,
  ];
  return parts.filter(Boolean).join(' · ');
});
</script>

<template>
  <div class="row grow controls">
    <span class="ellipsis muted" :title="summary">{{ summary }}</span>
    <PopoverPanel label="Restrict" placement="bottom-end" :show-arrow="false" :width="520">
      <template #trigger>
        <NButton :type="summary ? 'primary' : 'default'" :ghost="!!summary">
          <template #icon><Funnel :size="14" /></template>
          Restrict
        </NButton>
      </template>
      <section class="stack panel" aria-label="Restriction">
        <div class="row">
          <h2 class="grow">Which items may be listed</h2>
          <NButton size="small" quaternary :disabled="!summary" @click="Object.assign(asked, unrestricted())">
            Clear all
          </NButton>
        </div>
        <RestrictionForm :run="run" />
      </section>
    </PopoverPanel>
    <NumberBox
      class="top"
      :value="asked.top"
      :min="1"
      :max="MAX_LIST_LENGTH"
      :precision="0"
      label="List length"
      @update:value="asked.top = $event ?? asked.top"
    >
      <template #prefix><span class="muted">Top</span></template>
    </NumberBox>
  </div>
</template>

<style scoped>
.controls {
  justify-content: flex-end;
}

.top {
  flex: none;
  width: 122px;
}

.panel.stack {
  gap: 8px;
  padding-bottom: 8px;
}
</style>
