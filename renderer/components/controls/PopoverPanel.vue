<script setup lang="ts">
// A small panel under the button in `trigger`. It takes the focus, keeps it, and gives it back when it closes.
import { NPopover, type PopoverProps } from 'naive-ui';
import { useTemplateRef, watch } from 'vue';

interface Props extends /* @vue-ignore */ Omit<PopoverProps, 'show' | 'onUpdate:show'> {
  label: string;
}

defineOptions({ inheritAttrs: false });
defineProps<Props>();
const isOpen = defineModel<boolean>('show', { default: false });

const panel = useTemplateRef('panel');
let opener: Element | null = null;

function stops(): HTMLElement[] {
  const all = panel.value?.querySelectorAll<HTMLElement>('button, input, select, [tabindex]') ?? [];
  return [...all].filter((element) => element.tabIndex >= 0 && !element.matches(':disabled'));
}

function wrap(event: KeyboardEvent): void {
  const order = event.shiftKey ? stops().reverse() : stops();
  if (event.target !== order.at(-1)) return;
  event.preventDefault();
  order[0]!.focus();
}

/** Escape closes an open list first. */
function escape({ target }: KeyboardEvent): void {
  if (!(target as Element).closest('[role=combobox][aria-expanded=true]')) isOpen.value = false;
}

watch(isOpen, (open) => {
  const focused = document.activeElement;
  if (open) {
    opener = focused;
    requestAnimationFrame(() => stops()[0]?.focus({ preventScroll: true }));
  } else if (opener instanceof HTMLElement && (focused === document.body || panel.value?.contains(focused))) {
    opener.focus();
  }
});
</script>

<template>
  <NPopover v-bind="$attrs" v-model:show="isOpen" trigger="click">
    <template #trigger><slot name="trigger" /></template>
    <div ref="panel" role="dialog" :aria-label="label" @keydown.tab="wrap" @keydown.esc.capture="escape">
      <slot />
    </div>
  </NPopover>
</template>
