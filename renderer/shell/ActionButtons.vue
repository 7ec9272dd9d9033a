<script setup lang="ts">
import { Ellipsis } from '@lucide/vue';
import type { DropdownOption } from 'naive-ui';
import { computed } from 'vue';
import type { DatasetRecord } from '../../electron/common/dataset.ts';
import type { RunRecord } from '../../electron/common/run.ts';
import { actionsOn, menuOptions } from '../actions.ts';
import ActionMenu from '../components/controls/ActionMenu.vue';
import IconButton from '../components/controls/IconButton.vue';

const { subject } = defineProps<{ subject: DatasetRecord | RunRecord }>();
const prominent = computed(() => actionsOn(subject).filter((action) => action.prominent));
const others = computed(() => actionsOn(subject).filter((action) => !action.prominent));
const options = computed<DropdownOption[]>(() => menuOptions(others.value));

function choose(position: number): unknown {
  return others.value[position]?.perform();
}
</script>

<template>
  <IconButton
    v-for="{ label, icon, perform } in prominent"
    :key="label"
    :class="{ pictured: icon }"
    :icon="icon"
    :title="label"
    :aria-label="label"
    @click="perform()"
  >
    {{ label }}
  </IconButton>
  <ActionMenu
    v-if="others.length > 0"
    label="Actions"
    placement="bottom-end"
    :options="options"
    @select="choose"
  >
    <IconButton :icon="Ellipsis" label="More actions" />
  </ActionMenu>
</template>

<style scoped>
/* The page's title needs the room more. */
@media (width < 1100px) {
  .pictured {
    padding: 0 9px;
  }

  .pictured :deep(.n-button__icon) {
    margin: 0;
  }

  .pictured :deep(.n-button__content) {
    display: none;
  }
}
</style>
