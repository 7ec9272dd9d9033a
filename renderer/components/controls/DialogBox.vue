<script setup lang="ts">
import { X } from '@lucide/vue';
import { NButton, NModal } from 'naive-ui';

defineProps<{
  title: string;
  width: number;
  /** Adds a button that closes it, for a dialog with none of its own. */
  closable?: boolean;
  /** A click outside does not close it. */
  insistent?: boolean;
}>();
const isOpen = defineModel<boolean>('show', { required: true });
</script>

<template>
  <!-- Removed at once: at the end of a fade, Naive UI would pull the focus back to the opener a second time. -->
  <NModal v-if="isOpen" v-model:show="isOpen" internal-appear :mask-closable="!insistent">
    <div
      class="card stack dialog"
      role="dialog"
      aria-modal="true"
      :aria-label="title"
      :style="{ width: `${width}px` }"
    >
      <div class="row">
        <h2 class="grow large">{{ title }}</h2>
        <NButton v-if="closable" quaternary size="small" aria-label="Close" @click="isOpen = false">
          <X :size="15" />
        </NButton>
      </div>
      <slot />
    </div>
  </NModal>
</template>

<style scoped>
.dialog {
  max-width: calc(100vw - 32px);
  margin: 16px auto;
  box-shadow: 0 8px 32px rgb(0 0 0 / 25%);
  font-size: 13px;
}
</style>
