<script setup lang="ts">
import { X } from '@lucide/vue';
import { NButton } from 'naive-ui';
import { fileName } from '../file-name.ts';
import { api } from '../rpc.ts';
import IconButton from './controls/IconButton.vue';

const { title } = defineProps<{ title: string }>();
const file = defineModel<string | undefined>();

async function choose(): Promise<void> {
  file.value = (await api.runs.chooseFile({ title })) ?? file.value;
}
</script>

<template>
  <div class="row">
    <NButton class="grow" :title="file" @click="choose">
      <span class="ellipsis">{{ file ? fileName(file) : 'Choose a file…' }}</span>
    </NButton>
    <IconButton v-if="file" :icon="X" size="tiny" label="Use no file" @click="file = undefined" />
  </div>
</template>
