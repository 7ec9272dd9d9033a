<script setup lang="ts">
import { Funnel } from '@lucide/vue';
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import { describeRestriction } from '../../../electron/analyses/recommenders/questions/list-request.ts';
import { MAX_LIST_LENGTH } from '../../../electron/analyses/recommenders/traits.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import IconButton from '../../components/controls/IconButton.vue';
import NumberBox from '../../components/controls/NumberBox.vue';
import PopoverPanel from '../../components/controls/PopoverPanel.vue';
import RestrictionForm from './RestrictionForm.vue';
import { useModels } from './store.ts';

const { run } = defineProps<{ run: RunRecord }>();
const models = useModels();
const request = computed(() => models.listRequest(run));
const summary = computed(() => describeRestriction(request.value));

function clear(): Promise<void> {
  return models.changeLists(run, {
    where: undefined,
    allow: undefined,
    deny: undefined,
    minRatings: undefined,
    includeSeen: undefined,
  });
}
</script>

<template>
  <div class="row grow controls">
    <span class="ellipsis muted" :title="summary">{{ summary }}</span>
    <PopoverPanel label="Restrict" placement="bottom-end" :show-arrow="false" :width="520">
      <template #trigger>
        <IconButton :icon="Funnel" :type="summary ? 'primary' : 'default'" :ghost="!!summary">
          Restrict
        </IconButton>
      </template>
      <section class="stack tight panel" aria-label="Restriction">
        <div class="row">
          <h2 class="grow">Which items may be listed</h2>
          <NButton size="small" quaternary :disabled="!summary" @click="clear"> Clear all </NButton>
        </div>
        <RestrictionForm :run="run" />
      </section>
    </PopoverPanel>
    <NumberBox
      :width="122"
      :value="request.top"
      :min="1"
      :max="MAX_LIST_LENGTH"
      whole
      label="List length"
      @update:value="$event && models.changeLists(run, { top: $event })"
    >
      <template #prefix><span class="muted">Top</span></template>
    </NumberBox>
  </div>
</template>

<style scoped>
.controls.row {
  flex-basis: auto;
  justify-content: flex-end;
}

.panel.stack {
  padding-bottom: 8px;
}
</style>
