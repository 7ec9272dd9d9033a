// Minimum-image support. A vertex's images are found by asking of each candidate whether any match has it there,
// and each match that turns up marks its other vertices too, so most candidates are never searched.
import type { DeviceArray } from '../../../common/backend/handles.ts';
import { withScope } from '../../../common/backend/scope.ts';
import { constraintsOf } from '../pattern/constraints.ts';
import { Symmetry } from '../pattern/symmetry.ts';
import { runPlan, type Runner } from '../matching/run-plan.ts';
import type { Target } from '../matching/target.ts';
import { makePlan } from '../planner/planner.ts';
import { degreeIn } from '../planner/problem.ts';
import { patternOf, type LabelledShape } from './labelled-shape.ts';

function countBits(words: Uint32Array): number {
  let count = 0;
  for (let word of words) for (; word !== 0; word &= word - 1) count++;
  return count;
}

/** Exact when it is at least `threshold`. `ceiling` is a value that it cannot pass. */
export function supportOf(
  runner: Runner,
  { graph, facts }: Target,
  shape: LabelledShape,
  { threshold, ceiling }: { threshold: number; ceiling: number },
): Promise<number> {
  const { backend } = runner.session;
  const constraints = constraintsOf(patternOf(shape), false);
  const symmetry = new Symmetry(constraints);
  const words = Math.ceil(graph.columns / 32);
  // The part with the fewest candidates is the likeliest to fall short.
  const parts = symmetry
    .orbits()
    .map(([root], image) => ({
      root,
      image,
      ...facts.range(shape.labels[root!], degreeIn(constraints, root!)),
    }))
    .sort((a, b) => a.high - a.low - (b.high - b.low));

  async function marked(
    images: DeviceArray<'uint32'>,
    { image, low, high }: (typeof parts)[0],
  ): Promise<number> {
    const first = Math.floor(low / 32);
    return countBits(await backend.read(images, image * words + first, Math.ceil(high / 32) - first));
  }

  return withScope(backend, async (scope) => {
    let support = Math.min(ceiling, parts[0]!.high - parts[0]!.low);
    const images = scope.own(await backend.allocate('uint32', parts.length * words));
    for (const part of parts) {
      if (support < threshold) break;
      let found = await marked(images, part);
      if (found >= support) continue;
      const { plan } = makePlan({ constraints, symmetry, facts }, { purpose: 'mark', root: part.root });
      const steps = runPlan(runner, graph, plan, { images });
      // Once a part has as many images as the least so far, more would change nothing.
      while (found < support && !(await steps.next()).done) found = await marked(images, part);
      await steps.return(undefined);
      support = Math.min(support, found);
    }
    return support;
  });
}
