<script setup lang="ts">
// The actions of a dataset or a run, at a point of the window. It is open while its model is set.
import { menuOptions, type MenuAtPoint } from '../actions.ts';
import ActionMenu from './controls/ActionMenu.vue';

defineProps<{ placement: 'bottom-start' | 'bottom-end' }>();
const menu = defineModel<MenuAtPoint>();

function choose(position: number): unknown {
  const action = menu.value?.actions[position];
  menu.value = undefined;
  return action?.perform();
}
</script>

<template>
  <ActionMenu
    label="Actions"
    :placement="placement"
    :show="!!menu"
    :x="menu?.x ?? 0"
    :y="menu?.y ?? 0"
    :options="menuOptions(menu?.actions ?? [])"
    @select="choose"
    @clickoutside="menu = undefined"
    @update:show="menu = undefined"
  />
</template>
