<script setup lang="ts">
import { Table2 } from '@lucide/vue';
import { computed, shallowRef, watch } from 'vue';
import { specNamed } from '../../../electron/analyses/specs.ts';
import { analysesFor, tabsOf } from '../../analyses.ts';
import EmptyState from '../../components/EmptyState.vue';
import PageFrame from '../../components/PageFrame.vue';
import TabStrip from '../../components/TabStrip.vue';
import { useAnalysisDraft } from '../../components/use-analysis-draft.ts';
import { useProject } from '../../stores/project.ts';
import FeedbackAdvice from '../recommenders/FeedbackAdvice.vue';
import type { SweepStart } from './navigation.ts';
import SweepForm from './SweepForm.vue';
import { isSweepable } from '../../../electron/analyses/experiments/sweep.ts';

const { datasetId, analysis, parameters } = defineProps<SweepStart>();
const project = useProject();

const dataset = computed(() => project.dataset(datasetId));
const tabs = tabsOf(analysesFor(dataset.value!).filter(isSweepable), dataset.value!);
const { chosen, draftKey, noteEdit, forget } = useAnalysisDraft(`sweep/${datasetId}`, analysis, tabs[0]!.id);
/** The given parameters replace a draft's only once, and not at each return to their tab. */
const given = shallowRef(parameters);
watch(chosen, () => (given.value = undefined));
</script>

<template>
  <PageFrame v-if="dataset" title="New sweep" :subtitle="`on ${dataset.name}`">
    <template #side><TabStrip v-model="chosen" :tabs="tabs" upright /></template>
    <FeedbackAdvice v-if="!analysis" v-model:analysis="chosen" :dataset="dataset" />
    <SweepForm
      :key="chosen"
      :dataset="dataset"
      :descriptor="specNamed(chosen)"
      :draft-key="draftKey"
      :parameters="given"
      @edited="noteEdit"
      @started="forget"
    />
  </PageFrame>
  <EmptyState v-else :icon="Table2" title="That dataset is no longer in the project" />
</template>
