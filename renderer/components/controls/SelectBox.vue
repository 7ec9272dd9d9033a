<script setup lang="ts">
// Naive UI's select, with the roles, the name and the keys that it lacks.
import { NSelect, type SelectProps } from 'naive-ui';
import { ref, useId, useTemplateRef, watchPostEffect, type HTMLAttributes } from 'vue';
import { fixedWidth } from './fixed-width.ts';
import { followList } from './follow-list.ts';

interface Props extends /* @vue-ignore */ Omit<
  SelectProps,
  'clearable' | 'disabled' | 'filterable' | 'menuProps'
> {
  label: string;
  /** The id of the text that explains it. */
  describedBy?: string;
  width?: number;
  clearable?: boolean;
  disabled?: boolean;
  filterable?: boolean;
  menuProps?: HTMLAttributes;
}

defineOptions({ inheritAttrs: false });
const { label, describedBy, clearable, disabled, filterable } = defineProps<Props>();

const id = useId();
const select = useTemplateRef<InstanceType<typeof NSelect>>('select');
const isOpen = ref(false);
const highlighted = ref<string>();
const optionProps = (): { role: string } => ({ role: 'option' });

const part = (selector: string): HTMLElement | null | undefined =>
  (select.value?.$el as HTMLElement | undefined)?.querySelector<HTMLElement>(selector);

function setAll(element: Element | null | undefined, attributes: Record<string, string | undefined>): void {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) element?.removeAttribute(name);
    else element?.setAttribute(name, value);
  }
}

watchPostEffect(() => {
  const list = {
    'aria-controls': isOpen.value ? `${id}-list` : undefined,
    'aria-activedescendant': isOpen.value ? highlighted.value : undefined,
  };
  // The arrow is otherwise announced as "loading".
  setAll(part('.n-base-suffix'), { 'aria-hidden': 'true' });
  if (filterable) setAll(part('input'), { 'aria-label': 'Type to search', ...list });
  setAll(part('.n-base-selection-label, .n-base-selection-tags'), {
    role: 'combobox',
    'aria-label': label,
    'aria-describedby': describedBy,
    'aria-expanded': String(isOpen.value),
    'aria-disabled': String(disabled),
    ...list,
  });
});

followList(
  id,
  () => isOpen.value,
  (menu) => {
    const list = menu.querySelector('.v-vl, .n-scrollbar-container, .n-base-select-menu__empty');
    const options = [...menu.querySelectorAll('[role=option]')];
    setAll(list, { id: `${id}-list`, role: options.length > 0 ? 'listbox' : 'status', 'aria-label': label });
    highlighted.value = undefined;
    options.forEach((option, at) => {
      const is = (state: string): boolean => option.classList.contains(`n-base-select-option--${state}`);
      setAll(option, {
        id: `${id}-${at}`,
        'aria-selected': String(is('selected')),
        'aria-disabled': String(is('disabled')),
      });
      if (is('pending')) highlighted.value = option.id;
    });
  },
);

function onKey(event: KeyboardEvent): void {
  if (event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey || event.altKey) return;
  if (clearable && ['Delete', 'Backspace'].includes(event.key))
    select.value?.handleClear(new MouseEvent('click'));
  // The letter lands in the box that has the focus by then.
  else if (filterable && /^\S$/u.test(event.key)) select.value?.focusInput();
}

defineExpose({ focusInput: () => select.value?.focusInput() });
</script>

<template>
  <NSelect
    ref="select"
    v-bind="$attrs"
    :style="fixedWidth(width)"
    :clearable="clearable"
    :disabled="disabled"
    :filterable="filterable"
    :menu-props="{ ...menuProps, id }"
    :node-props="optionProps"
    @update:show="isOpen = $event"
    @keydown="onKey"
  >
    <template v-if="$slots.empty" #empty><slot name="empty" /></template>
    <template v-if="$slots.action" #action><slot name="action" /></template>
  </NSelect>
</template>
