<script setup lang="ts">
import { Search } from '@lucide/vue';
import { NInput } from 'naive-ui';
import { computed, ref, useId, watch } from 'vue';
import type { ModelSide, Named } from '../../../electron/common/recommenders/model-questions.ts';
import { useQuery } from '../../components/use-query.ts';
import { api } from '../../rpc.ts';
import { detailsOf } from './describe.ts';

const SHOWN = 8;

const { runId, side, onUnknown } = defineProps<{
  runId: string;
  side: ModelSide;
  label: string;
  /** Listening to `unknown` lets Enter take a text that matches nothing. */
  onUnknown?: (text: string) => unknown;
}>();
const emit = defineEmits<{ pick: [found: Named] }>();

const listId = useId();
const text = ref('');
const isOpen = ref(false);
const active = ref(0);
/** Enter was pressed before the matches had come. */
let isAwaited = false;

const { answer, failure, loading } = useQuery(
  () => isOpen.value && text.value,
  async (wanted) =>
    wanted === false ? undefined : api.model.search({ runId, side, text: wanted, limit: SHOWN }),
);
const found = computed(() => answer.value ?? []);
const nothing = computed(() => {
  if (failure.value) return failure.value.message;
  if (loading.value) return 'Searching…';
  return `No ${side} match.${onUnknown ? ' Press Enter to see what an unknown user gets.' : ''}`;
});

function pick(choice: Named | undefined): void {
  if (choice) emit('pick', choice);
  else if (onUnknown && text.value !== '') onUnknown(text.value);
  else return;
  text.value = '';
  isOpen.value = false;
}

function onKey(event: KeyboardEvent): void {
  if (event.isComposing) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    if (isOpen.value) active.value = (active.value + step + found.value.length) % found.value.length || 0;
    isOpen.value = true;
  } else if (event.key === 'Escape') {
    isOpen.value = false;
  } else if (event.key === 'Enter' && isOpen.value) {
    isAwaited = loading.value;
    if (!isAwaited) pick(found.value[active.value]);
  }
}

watch(answer, () => {
  active.value = 0;
  if (isAwaited && answer.value) pick(found.value[0]);
  isAwaited = false;
});
</script>

<template>
  <div class="search" @keydown="onKey">
    <NInput
      v-model:value="text"
      :placeholder="`${label} by name or id`"
      :input-props="{
        role: 'combobox',
        spellcheck: false,
        'aria-label': label,
        'aria-expanded': isOpen,
        'aria-controls': listId,
        'aria-activedescendant': isOpen ? `${listId}-${active}` : undefined,
      }"
      @input="isOpen = true"
      @click="isOpen = true"
      @blur="isOpen = false"
    >
      <template #prefix><Search :size="14" class="muted" /></template>
    </NInput>
    <div
      v-if="isOpen"
      :id="listId"
      class="card matches"
      role="listbox"
      :aria-label="label"
      @mousedown.prevent
    >
      <div
        v-for="(choice, at) in found"
        :id="`${listId}-${at}`"
        :key="choice.id"
        role="option"
        :aria-selected="at === active"
        @mousemove="active = at"
        @click="pick(choice)"
      >
        <div class="ellipsis">{{ choice.name }}</div>
        <div class="ellipsis muted details">{{ detailsOf(choice) }}</div>
      </div>
      <p v-if="found.length === 0" class="muted">{{ nothing }}</p>
    </div>
  </div>
</template>

<style scoped>
.search {
  position: relative;
  flex: 0 1 340px;
  min-width: 0;
}

.matches.card {
  position: absolute;
  z-index: 5;
  inset: calc(100% + 4px) 0 auto;
  padding: 4px;
  box-shadow: 0 6px 20px rgb(0 0 0 / 18%);
}

.matches > * {
  padding: 3px 8px;
  border-radius: 4px;
  line-height: 1.4;
}

[aria-selected='true'] {
  background: color-mix(in srgb, var(--accent) 12%, transparent);
  cursor: pointer;
}

.details {
  font-size: 12px;
}
</style>
