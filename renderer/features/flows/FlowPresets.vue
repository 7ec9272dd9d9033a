<script setup lang="ts">
import { flowKinds, type FlowKind } from '../../../electron/analyses/mining/flows/kinds.ts';
import { patternMarks } from '../../../electron/analyses/mining/pattern/marks.ts';
import { parsePattern } from '../../../electron/analyses/mining/pattern/parse.ts';
import ChipShape from '../../components/pattern/ChipShape.vue';
import EdgeShape from '../../components/pattern/EdgeShape.vue';

defineOptions({ inheritAttrs: false });
const chosen = defineModel<FlowKind>();

/** Each kind's edges, and the x and y of its vertices in the order written. */
const drawings: Record<FlowKind, [string, number[]]> = {
  cycle: ['a->b->c->d->a', [6, 30, 45, 6, 84, 30, 45, 54]],
  'fan-in': ['a->d, b->d, c->d', [12, 6, 78, 30, 12, 30, 12, 54]],
  'fan-out': ['a->b, a->c, a->d', [12, 30, 78, 6, 78, 30, 78, 54]],
  'scatter-gather': ['a->b->e, a->c->e, a->d->e', [4, 30, 45, 6, 86, 30, 45, 30, 45, 54]],
};
const offered = (Object.keys(drawings) as FlowKind[]).map((kind) => {
  const [text, places] = drawings[kind];
  const pattern = parsePattern(text);
  const points = pattern.vertices.map((_, at) => ({ x: places[2 * at]!, y: places[2 * at + 1]! }));
  return { kind, ...flowKinds[kind], marks: patternMarks(pattern, points, { radius: 4, letters: 0 }) };
});
</script>

<template>
  <div class="presets">
    <button
      v-for="{ kind, label, meaning, marks } in offered"
      :key="kind"
      type="button"
      class="plain stack preset"
      :aria-pressed="kind === chosen"
      @click="chosen = kind"
    >
      <svg class="muted" width="90" height="60" aria-hidden="true">
        <EdgeShape v-for="(mark, at) in marks.edges" :key="`edge ${at}`" :mark="mark" />
        <ChipShape v-for="(chip, at) in marks.vertices" :key="at" :chip="chip" />
      </svg>
      <strong>{{ label }}</strong>
      <span class="muted small">{{ meaning }}</span>
    </button>
  </div>
</template>

<style scoped>
.presets {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(130px, 1fr));
  gap: 8px;
}

.preset.plain {
  align-items: center;
  gap: 2px;
  padding: 8px;
  border: 1px solid var(--border);
  border-radius: 6px;
  text-align: center;
}

.preset.plain:is(:hover, [aria-pressed='true']) {
  border-color: var(--accent);
}

.preset.plain[aria-pressed='true'] {
  background: color-mix(in srgb, var(--accent) 8%, transparent);
}
</style>
