import { defineStore } from 'pinia';
import { computed, ref, watch } from 'vue';
import type { Measure } from '../../../electron/analyses/mining/comparison-charts.ts';
import { canResume } from '../../../electron/common/run.ts';
import { useProject } from '../../stores/project.ts';
import { useRuns } from '../../stores/runs.ts';
import { compare, needsOf, type Graph, type Question } from './comparison.ts';

function firstQuestion(): Question {
  return {
    analysis: 'motifs',
    motifSize: 4,
    largestClique: 5,
    patterns: ['triangle', 'cycle-4', 'diamond'],
    induced: false,
  };
}

export const useGraphComparison = defineStore('graph-comparison', () => {
  const project = useProject();
  const runs = useRuns();
  const question = ref(firstQuestion());
  const measure = ref<Measure>('count');
  /** Ids. A graph is compared until it is put here. */
  const leftOut = ref(new Set<string>());
  watch(
    () => project.generation,
    () => (question.value = firstQuestion()),
  );

  const graphs = computed(() =>
    project.datasets.filter((dataset): dataset is Graph => dataset.kind === 'graph' && !dataset.location),
  );
  const rows = computed(() =>
    graphs.value.map((graph) => ({
      graph,
      included: !leftOut.value.has(graph.id),
      needs: needsOf(question.value, graph, project.runsOf(graph.id)),
    })),
  );
  const included = computed(() => rows.value.filter((row) => row.included));
  const comparison = computed(() => compare(question.value, included.value));
  const missing = computed(() =>
    included.value.flatMap(({ graph, needs }) =>
      needs.filter(({ run }) => !run || canResume(run)).map((need) => ({ graph, ...need })),
    ),
  );

  function include(id: string, wanted: boolean): void {
    leftOut.value[wanted ? 'delete' : 'add'](id);
  }

  async function countMissing(): Promise<void> {
    const { analysis } = question.value;
    await Promise.all(
      missing.value.map(({ graph, parameters, run }) =>
        run ? runs.resume(run.id) : runs.start(graph.id, analysis, [parameters]),
      ),
    );
  }

  return { question, measure, graphs, rows, comparison, missing, include, countMissing };
});
