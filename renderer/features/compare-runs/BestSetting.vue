<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import type { Descriptor } from '../../../electron/common/parameters/descriptor.ts';
import type { Field } from '../../../electron/common/parameters/fields.ts';
import { describeFigures, type Choice } from '../../../electron/analyses/experiments/comparison.ts';
import { specNamed } from '../../../electron/analyses/specs.ts';
import { retrainedOf } from '../../../electron/analyses/experiments/retrain.ts';
import { describeRun } from '../../describe-run.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { useProject } from '../../stores/project.ts';
import BestMark from './BestMark.vue';

const { descriptor, choice, fields } = defineProps<{
  descriptor: Descriptor;
  choice: Choice;
  fields: Field[];
  isFinal: boolean;
}>();
const { show } = useNavigation();

const project = useProject();

const retrained = computed(() => retrainedOf(choice.setting, project.runs));
const run = computed(() => (retrained.value ?? choice.setting)[0]!);
const figures = computed(() => {
  const { validation, headline, baseline } = specNamed(descriptor.name).metrics;
  if (!retrained.value) return describeFigures(choice.setting, [validation, headline, baseline]);
  const tested = describeFigures(retrained.value, [headline, baseline]);
  return `${describeFigures(choice.setting, [validation])}. Trained again with the validation rows${tested && `: ${tested}`}`;
});
</script>

<template>
  <section class="card row best" aria-label="Best setting">
    <BestMark />
    <div class="grow">
      <p>
        <strong>Best on validation{{ isFinal ? '' : ' so far' }}:</strong>
        {{ describeRun(descriptor, fields, choice.setting[0]!).join(' · ') }}
        <span v-if="choice.setting.length > 1" class="muted">(mean of {{ choice.setting.length }} runs)</span>
      </p>
      <p class="muted">{{ figures }}</p>
      <p v-if="choice.caveat" class="caution">{{ choice.caveat }}</p>
    </div>
    <NButton size="small" @click="show({ kind: 'run', id: run.id })"
      >Open {{ run.name.length > 24 ? 'it' : run.name }}</NButton
    >
  </section>
</template>

<style scoped>
.best.card {
  gap: 12px;
  padding-block: 8px;
}
</style>
