<script setup lang="ts" generic="Found extends { id: string; name: string }">
// Finds a user, an item or a vertex. Enter takes the one that the text names, or that the arrows chose, and no other.
import { Search } from '@lucide/vue';
import { NInput } from 'naive-ui';
import { computed, ref, useId, watch } from 'vue';
import { positionNamed } from '../../../electron/common/search-text.ts';
import { useQuery } from '../use-query.ts';

const { noun, find, onUnknown } = defineProps<{
  label: string;
  /** What is searched for, such as "user". */
  noun: string;
  placeholder?: string;
  size?: 'small' | 'medium';
  /** The closest first. It is also asked with no text, for what to offer first. */
  find: (text: string) => Promise<Found[]>;
  /** The line under a name. */
  detailsOf: (found: Found) => string;
  /** Listening to `unknown` lets Enter take a text that names nothing. */
  onUnknown?: (text: string) => unknown;
}>();
const emit = defineEmits<{ pick: [found: Found] }>();

const listId = useId();
const text = ref('');
const isOpen = ref(false);
/** The position that Enter would take, or −1. */
const active = ref(-1);
const isRefused = ref(false);
/** Enter was pressed before the matches had come. */
let isAwaited = false;

const { answer, failure } = useQuery(
  () => isOpen.value && text.value,
  async (wanted) => (wanted === false ? undefined : { wanted, found: await find(wanted) }),
);
const found = computed(() => answer.value?.found ?? []);
const isAnswered = computed(() => answer.value?.wanted === text.value);
const note = computed(() => {
  if (failure.value) return failure.value.message;
  if (found.value.length > 0) return isRefused.value ? `No such ${noun}. These are the closest:` : '';
  if (!isAnswered.value) return 'Searching…';
  return `No such ${noun}.${onUnknown ? ` Press Enter to see what an unknown ${noun} gets.` : ''}`;
});

function type(typed: string): void {
  [text.value, isOpen.value, active.value, isRefused.value, isAwaited] = [typed, true, -1, false, false];
}

function close(): void {
  [isOpen.value, isRefused.value, isAwaited] = [false, false, false];
}

function pick(choice: Found | undefined): void {
  isRefused.value = !choice && text.value.trim() !== '';
  if (choice) emit('pick', choice);
  else if (onUnknown && isRefused.value) onUnknown(text.value.trim());
  else return;
  text.value = '';
  close();
}

function move(by: 1 | -1): void {
  const { length } = found.value;
  if (isOpen.value && length > 0)
    active.value = (Math.max(active.value, by > 0 ? -1 : 0) + by + length) % length;
  isOpen.value = true;
}

function enter(): void {
  isAwaited = !isOpen.value || !isAnswered.value;
  if (!isAwaited) pick(found.value[active.value]);
  else isOpen.value = true;
}

const keys: Record<string, () => void> = {
  ArrowDown: () => move(1),
  ArrowUp: () => move(-1),
  Escape: close,
  Enter: enter,
};

function onKey(event: KeyboardEvent): void {
  const act = event.isComposing ? undefined : keys[event.key];
  if (!act) return;
  // Enter would also send a form that the box is in.
  event.preventDefault();
  act();
}

watch(answer, (now) => {
  active.value = now ? positionNamed(now.wanted, now.found) : -1;
  if (isAwaited && isAnswered.value) enter();
});
</script>

<template>
  <div class="search" @keydown="onKey">
    <NInput
      :value="text"
      :size="size"
      :placeholder="placeholder ?? `${label} by name or id`"
      :input-props="{
        role: 'combobox',
        spellcheck: false,
        'aria-label': label,
        'aria-expanded': isOpen,
        'aria-controls': listId,
        'aria-activedescendant': isOpen && active >= 0 ? `${listId}-${active}` : undefined,
      }"
      @update:value="type"
      @click="isOpen = true"
      @blur="close"
    >
      <template #prefix><Search :size="14" class="muted" /></template>
    </NInput>
    <div v-if="isOpen" class="card matches" @mousedown.prevent>
      <p v-if="note" role="status" :class="isRefused ? 'problem' : 'muted'">{{ note }}</p>
      <div :id="listId" role="listbox" :aria-label="label" :hidden="found.length === 0">
        <div
          v-for="(choice, at) in found"
          :id="`${listId}-${at}`"
          :key="choice.id"
          role="option"
          :aria-selected="at === active"
          @click="pick(choice)"
        >
          <div class="ellipsis">{{ choice.name }}</div>
          <div class="ellipsis muted small">{{ detailsOf(choice) }}</div>
        </div>
      </div>
    </div>
  </div>
</template>

<style scoped>
.search {
  position: relative;
  min-width: 0;
}

:where(.row) > .search {
  flex: 0 1 340px;
}

.matches.card {
  position: absolute;
  z-index: 5;
  inset: calc(100% + 4px) 0 auto;
  padding: 4px;
  box-shadow: 0 6px 20px rgb(0 0 0 / 18%);
}

p,
[role='option'] {
  padding: 3px 8px;
  border-radius: 4px;
  line-height: 1.4;
  cursor: default;
}

[role='option']:hover {
  background: color-mix(in srgb, var(--text) 6%, transparent);
}

[role='option'][aria-selected='true'] {
  background: color-mix(in srgb, var(--accent) 12%, transparent);
}
</style>
