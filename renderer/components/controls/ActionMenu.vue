<script setup lang="ts">
// Naive UI's dropdown, as a menu that holds the focus. It opens from the button in its slot, or else at `x` and `y`.
import { NDropdown, type DropdownProps } from 'naive-ui';
import { useId, watch } from 'vue';
import { followList } from './follow-list.ts';

interface Props extends /* @vue-ignore */ Omit<DropdownProps, 'show' | 'onUpdate:show'> {
  label: string;
}

defineOptions({ inheritAttrs: false });
const { label } = defineProps<Props>();
const isOpen = defineModel<boolean>('show', { default: false });

const id = useId();
let opener: Element | null = null;

// At once, so that a dialog that the chosen action opens will return to the opener too.
function returnFocus(): void {
  if (document.activeElement?.closest('[role=menu]') && opener instanceof HTMLElement) opener.focus();
}

function onKey({ key }: KeyboardEvent): void {
  if (key === 'Enter' && document.activeElement?.id === id) return;
  if (key === 'Tab' || key === 'Escape' || key === 'Enter') returnFocus();
  if (key === 'Tab') isOpen.value = false;
}

watch(isOpen, (open) => (open ? (opener = document.activeElement) : returnFocus()), { immediate: true });
followList(
  id,
  () => isOpen.value,
  (menu) => {
    const pending = menu.querySelector('.n-dropdown-option-body--pending');
    (pending?.closest<HTMLElement>('[role=menuitem]') ?? menu).focus();
  },
);
</script>

<template>
  <NDropdown
    v-bind="$attrs"
    v-model:show="isOpen"
    :trigger="$slots.default ? 'click' : 'manual'"
    :animated="false"
    :menu-props="() => ({ id, role: 'menu', tabindex: -1, 'aria-label': label, onKeydown: onKey }) as never"
    :node-props="
      ({ disabled }) => ({ role: 'menuitem', tabindex: 0, 'aria-disabled': String(!!disabled) }) as never
    "
  >
    <template v-if="$slots.default" #default><slot /></template>
  </NDropdown>
</template>
