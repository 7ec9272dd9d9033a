<script setup lang="ts">
import { NCheckbox, NTag, type SelectOption } from 'naive-ui';
import { storeToRefs } from 'pinia';
import { computed, h, ref, type VNode } from 'vue';
import { shorten } from '../../../electron/analyses/mining/pattern/marks.ts';
import { SMALLEST_CLIQUE } from '../../../electron/analyses/mining/pattern/pattern.ts';
import { PatternError } from '../../../electron/analyses/mining/pattern/parse.ts';
import { presets } from '../../../electron/analyses/mining/pattern/presets.ts';
import NumberBox from '../../components/controls/NumberBox.vue';
import SegmentedChoice from '../../components/controls/SegmentedChoice.vue';
import SelectBox from '../../components/controls/SelectBox.vue';
import PatternPicture from '../../components/pattern/PatternPicture.vue';
import { useProject } from '../../stores/project.ts';
import { readPattern } from '../patterns/sketch.ts';
import { patternTitle } from './comparison.ts';
import { useGraphComparison } from './store.ts';

const project = useProject();
const { question } = storeToRefs(useGraphComparison());

const options = computed(() => {
  const counted = project.runs.flatMap(({ analysis, parameters }) =>
    analysis === 'match' ? String(parameters.pattern) : [],
  );
  const texts = new Set([
    ...counted.reverse(),
    ...presets.map(({ text }) => text),
    ...question.value.patterns,
  ]);
  return [...texts].map((value) => ({ value, label: patternTitle(value) }));
});

function withPicture({ value, label }: SelectOption): VNode {
  const pattern = readPattern(String(value));
  const picture =
    pattern instanceof PatternError ? null : h(PatternPicture, { pattern, width: 22, height: 18 });
  return h('span', { class: 'row' }, [picture, shorten(String(label), 40)]);
}

const problem = ref<string>();

function choose(texts: string[]): void {
  const errors = texts.map(readPattern).filter((reading) => reading instanceof PatternError);
  problem.value = errors[0]?.message;
  if (errors.length === 0) question.value.patterns = texts;
}
</script>

<template>
  <div class="row wrap bar">
    <SegmentedChoice
      v-model="question.analysis"
      label="Counts"
      :choices="{ motifs: 'Motif census', cliques: 'Cliques', match: 'Patterns' }"
    />
    <template v-if="question.analysis === 'motifs'">
      <SegmentedChoice
        v-model="question.motifSize"
        label="Size"
        :choices="[3, 4, 5].map((size) => [size, `${size} vertices`] as const)"
      />
    </template>
    <label v-else-if="question.analysis === 'cliques'" class="row">
      Largest size
      <NumberBox
        v-model:value="question.largestClique"
        label="Largest size"
        :width="150"
        :min="SMALLEST_CLIQUE"
        :max="100_000"
        whole
        size="small"
        placeholder="Every size"
        clearable
      />
    </label>
    <template v-else>
      <SelectBox
        class="patterns"
        :value="question.patterns"
        :options="options"
        :render-label="withPicture"
        label="Patterns"
        :status="problem ? 'error' : undefined"
        size="small"
        placeholder="Choose patterns, or type one"
        multiple
        filterable
        tag
        @update:value="choose"
      />
      <NCheckbox v-model:checked="question.induced" title="A match may have no edges but those of the pattern"
        >Induced</NCheckbox
      >
      <template
        v-for="[name, noun] in [
          ['label', 'Vertex'],
          ['edgeLabel', 'Edge'],
        ] as const"
        :key="name"
      >
        <NTag v-if="question[name] !== undefined" size="small" closable @close="question[name] = undefined"
          >{{ noun }} labels from {{ question[name] }}</NTag
        >
      </template>
      <pre v-if="problem" class="problem small" role="alert">{{ problem }}</pre>
    </template>
  </div>
</template>

<style scoped>
.bar.row {
  gap: 8px 16px;
}

.patterns {
  flex: 1 1 300px;
}

pre {
  width: 100%;
  white-space: pre-wrap;
}
</style>
