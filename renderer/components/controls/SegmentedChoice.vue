<script setup lang="ts" generic="Value extends string | number">
import { NRadioButton, NRadioGroup } from 'naive-ui';
import { useId } from 'vue';

defineProps<{ label: string; choices: readonly (readonly [value: Value, title: string])[] }>();
const chosen = defineModel<Value>({ required: true });
const name = useId();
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
    <NRadioButton v-for="[value, title] in choices" :key="value" :value="value">{{ title }}</NRadioButton>
  </NRadioGroup>
</template>
