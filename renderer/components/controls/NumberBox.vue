<script setup lang="ts">
// A box for one number. What it cannot read whole, it refuses in words: it never rounds, clamps or keeps a part.
import { Minus, Plus } from '@lucide/vue';
import { NButton, NInput, NTooltip } from 'naive-ui';
import { computed, nextTick, ref, useTemplateRef, watch, watchPostEffect } from 'vue';
import { readTypedNumber, type TypedNumber } from '../../../electron/common/typed-number.ts';
import { fixedWidth } from './fixed-width.ts';

interface Props {
  label: string;
  size?: 'tiny' | 'small' | 'medium';
  clearable?: boolean;
  disabled?: boolean;
  value?: number | null;
  placeholder?: string;
  width?: number;
  min?: number;
  max?: number;
  whole?: boolean;
  step?: number;
  showButton?: boolean;
  /** The number is given only on Enter, or when the box is left. */
  lazy?: boolean;
}

const {
  value = null,
  min,
  max,
  whole,
  step = 1,
  showButton = true,
  lazy,
  placeholder = '',
} = defineProps<Props>();
const emit = defineEmits<{ 'update:value': [value: number | null] }>();

const steppers = [
  { title: 'Less', icon: Minus, by: -1 },
  { title: 'More', icon: Plus, by: 1 },
];

const text = ref(String(value ?? ''));
const reading = computed((): Partial<TypedNumber> =>
  text.value.trim() === '' ? {} : readTypedNumber(text.value, { isWhole: whole, min, max }),
);
/** The value before this typing began. A refusal goes back to it, so that "3,5x" does not leave 3,5 behind. */
let settled = value;
let given = value;

function show(number: number | null): void {
  text.value = String(number ?? '');
  settled = given = number;
}

watch(
  () => value,
  (now) => now !== given && show(now),
);

function give(): void {
  given = reading.value.problem ? settled : (reading.value.value ?? null);
  if (given !== value) emit('update:value', given);
}

function type(typed: string): void {
  text.value = typed;
  if (!lazy) give();
}

/** Shows what the owner made of the number. */
async function settle(): Promise<void> {
  if (reading.value.problem) return;
  give();
  await nextTick();
  show(value);
}

function stepBy(steps: number): void {
  const next = value === null ? (min ?? 0) : Number((value + steps * step).toPrecision(15));
  text.value = String(Math.min(max ?? Infinity, Math.max(min ?? -Infinity, next)));
  void settle();
}

// Its form cannot be sent while it refuses.
const box = useTemplateRef<InstanceType<typeof NInput>>('box');
watchPostEffect(() => box.value?.inputElRef?.setCustomValidity(reading.value.problem ?? ''));
</script>

<template>
  <div class="number-box" :style="fixedWidth(width)">
    <NTooltip trigger="manual" placement="bottom-start" :show="!!reading.problem" :animated="false">
      <template #trigger>
        <NInput
          ref="box"
          :size="size"
          :clearable="clearable"
          :disabled="disabled"
          :value="text"
          :placeholder="placeholder"
          :status="reading.problem ? 'error' : undefined"
          :input-props="{
            inputmode: 'decimal',
            'aria-label': label,
            'aria-invalid': !!reading.problem,
            onInvalid: (event: Event) => (event.preventDefault(), box?.focus()),
          }"
          @update:value="type"
          @blur="settle"
          @keydown.enter="settle"
          @keydown.up.prevent="stepBy(1)"
          @keydown.down.prevent="stepBy(-1)"
        >
          <template v-if="$slots.prefix" #prefix><slot name="prefix" /></template>
          <template v-if="$slots.suffix || showButton" #suffix>
            <slot name="suffix" />
            <NButton
              v-for="{ title, icon, by } in showButton ? steppers : []"
              :key="title"
              class="stepper"
              text
              :focusable="false"
              :aria-label="title"
              @click="stepBy(by)"
            >
              <component :is="icon" :size="14" />
            </NButton>
          </template>
        </NInput>
      </template>
      <span role="alert">{{ reading.problem }}</span>
    </NTooltip>
  </div>
</template>

<style scoped>
.number-box {
  min-width: 0;
}

.stepper {
  padding: 2px;
}
</style>
