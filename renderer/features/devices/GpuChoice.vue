<script setup lang="ts">
import { NCheckbox } from 'naive-ui';
import { computed } from 'vue';
import { MOST_DEVICES } from '../../../electron/common/backend/device.ts';
import { formatBytes } from '../../../electron/common/format.ts';
import NumberBox from '../../components/controls/NumberBox.vue';
import { useRuns } from '../../stores/runs.ts';
import { useSettings } from '../../stores/settings.ts';

const runs = useRuns();
const settings = useSettings();

const cards = computed(() => runs.devices.find(({ name }) => name === 'cuda')?.cards ?? []);
const chosen = computed(() => settings.values.choice.devices ?? [0]);
/** With any that was chosen and is now gone, so that it can be turned off. */
const numbers = computed(() =>
  cards.value.length > 0 ? [...new Set([...cards.value.keys(), ...chosen.value])] : [],
);

function sharesOf(gpu: number): number {
  return chosen.value.filter((one) => one === gpu).length;
}

async function give(gpu: number, shares: number): Promise<void> {
  const devices = [...chosen.value.filter((one) => one !== gpu), ...Array<number>(shares).fill(gpu)].sort(
    (a, b) => a - b,
  );
  const isDefault = devices.length === 1 && devices[0] === 0;
  await settings.change({ choice: { ...settings.values.choice, devices: isDefault ? undefined : devices } });
}
</script>

<template>
  <section v-if="numbers.length > 0" class="card" aria-label="GPUs for CUDA">
    <h2>GPUs for CUDA</h2>
    <p class="muted">
      ALS and mining divide their work among these. Each share has its own stream and buffers, so a faster
      card can take two.
    </p>
    <div v-for="gpu in numbers" :key="gpu" class="row ruled gpu">
      <NCheckbox
        class="grow"
        :checked="sharesOf(gpu) > 0"
        :disabled="sharesOf(gpu) === chosen.length || (sharesOf(gpu) === 0 && chosen.length === MOST_DEVICES)"
        @update:checked="give(gpu, Number($event))"
      >
        GPU {{ gpu }}:
        {{ cards[gpu] ? `${cards[gpu].name}, ${formatBytes(cards[gpu].memoryBytes)}` : 'no longer found' }}
      </NCheckbox>
      <template v-if="sharesOf(gpu) > 0">
        <span class="muted">Shares</span>
        <NumberBox
          :width="90"
          size="small"
          :value="sharesOf(gpu)"
          :min="1"
          :max="MOST_DEVICES - chosen.length + sharesOf(gpu)"
          whole
          :label="`Shares of GPU ${gpu}`"
          @update:value="give(gpu, $event ?? 1)"
        />
      </template>
    </div>
  </section>
</template>

<style scoped>
p {
  margin-bottom: 8px;
}

.gpu {
  min-height: 40px;
}
</style>
