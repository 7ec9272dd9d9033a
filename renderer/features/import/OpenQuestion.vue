<script setup lang="ts">
import { NAlert, NButton } from 'naive-ui';
import type { ImportQuestion } from '../../../electron/common/import/options.ts';

defineProps<{ question: ImportQuestion }>();
defineEmits<{ answer: [value: unknown] }>();
</script>

<template>
  <NAlert type="info">
    <div class="stack tight">
      <p>{{ question.message }}</p>
      <div class="row wrap">
        <NButton
          v-for="({ label, value }, at) in question.choices"
          :key="at"
          size="small"
          @click="$emit('answer', value)"
        >
          {{ label }}
        </NButton>
      </div>
    </div>
  </NAlert>
</template>
