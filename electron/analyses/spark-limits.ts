// What Spark cannot be asked for. The form, the command and the queue all refuse by these rules.
import { defaultsOf, fieldsOf } from '../common/parameters/fields.ts';
import { specNamed, specs } from './specs.ts';

type Values = Record<string, unknown>;

export interface SparkObstacle {
  message: string;
  /** Parameters that remove it. An undefined value clears its parameter. */
  remedy?: Values;
}

export const sparkAnalyses = specs.filter(({ sparkRules }) => sparkRules);

/** `parameters` must be valid for the analysis. Those left out have their defaults. */
export function sparkObstacles(
  { name }: { name: string },
  parameters: Values,
  onLocation: boolean,
): SparkObstacle[] {
  const spec = specNamed(name);
  if (!spec.sparkRules) {
    const labels = sparkAnalyses.map(({ label }) => label).join(', ');
    return [{ message: `${spec.label} does not run on Spark. These do: ${labels}.` }];
  }
  return spec
    .sparkRules({ ...defaultsOf(fieldsOf(spec)), ...parameters }, onLocation)
    .filter(([applies]) => applies)
    .map(([, message, remedy]) => ({ message, remedy }));
}

export function onlySparkReads(name: string): string {
  return `${name} is a location on a cluster, which only the Spark backend reads.`;
}
