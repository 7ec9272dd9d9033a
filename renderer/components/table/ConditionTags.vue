<script setup lang="ts">
import { NTag } from 'naive-ui';
import type { ColumnInfo } from '../../../electron/common/conditions/columns.ts';
import { describeCondition } from '../../../electron/common/conditions/grammar.ts';

defineProps<{ columns: ColumnInfo[] }>();
const where = defineModel<string[]>({ default: () => [] });
</script>

<template>
  <div v-if="where.length > 0" class="row tags whole">
    <NTag v-for="(text, at) in where" :key="at" closable @close="where = where.toSpliced(at, 1)">
      <span class="ellipsis words" :title="describeCondition(text, columns)">{{
        describeCondition(text, columns) ?? text
      }}</span>
    </NTag>
  </div>
</template>

<style scoped>
.words {
  display: block;
  max-width: 320px;
  line-height: 1.5;
}
</style>
