<script setup lang="ts" generic="Value extends string | number">
import { NRadioButton, NRadioGroup } from 'naive-ui';
import { useId, computed } from 'vue';

const { choices } = defineProps<{
  label: string;
  /** Titles by value. Numbers need pairs, since a key is always text. */
  choices: Partial<Record<Value, string>> | (readonly [value: Value, title: string])[];
}>();
const chosen = defineModel<Value>({ required: true });
const name = useId();
const pairs = computed(() => (Array.isArray(choices) ? choices : Object.entries(choices)));
</script>

<template>
  <NRadioGroup
    :value="chosen"
    :name="name"
    size="small"
    role="radiogroup"
    :aria-label="label"
    @update:value="chosen = $event"
  >
    <NRadioButton v-for="[value, title] in pairs" :key="value" :value="value">{{ title }}</NRadioButton>
  </NRadioGroup>
</template>
