<script setup lang="ts">
import { NButton, NModal } from 'naive-ui';
import { formatTitles } from '../../../electron/common/rpc/export.ts';
import { useExport } from './store.ts';

const exports = useExport();
</script>

<template>
  <NModal
    v-model:show="exports.shown"
    preset="card"
    title="Export"
    aria-label="Export"
    size="small"
    style="width: 560px"
  >
    <div class="stack">
      <section v-for="group in exports.groups" :key="group.subjectId ?? ''" :aria-label="group.title">
        <h2 class="ellipsis">{{ group.title }}</h2>
        <div v-for="offer in group.offers" :key="offer.name" class="row offer">
          <span class="grow">{{ offer.title }}</span>
          <NButton
            v-for="format in offer.formats"
            :key="format"
            size="small"
            :aria-label="`${offer.title} as ${formatTitles[format]}`"
            @click="exports.write(group, offer, format)"
          >
            {{ formatTitles[format] }}
          </NButton>
        </div>
      </section>
    </div>
  </NModal>
</template>

<style scoped>
h2 {
  margin-bottom: 4px;
}

.offer.row {
  gap: 6px;
  padding: 5px 0;
  border-top: 1px solid var(--border);
}

.offer .n-button {
  min-width: 72px;
}
</style>
