import { z } from 'zod';
import { InputError } from '../errors.ts';
import { hideSecrets, holdsSecret, namesSecret, WHERE_SECRETS_GO } from './secrets.ts';

export const clusterSettingsSchema = z.strictObject({
  /** Without one, Spark's own configuration decides. */
  master: z.string().max(1000).optional(),
  /** Each is `name=value`, as `--conf` takes it. */
  conf: z.array(z.string().max(4000)).max(200),
});
export type ClusterSettings = z.infer<typeof clusterSettingsSchema>;

/** How to reach Spark. It belongs to the user's machine, and never enters a project. */
export const sparkSettingsSchema = clusterSettingsSchema.extend({ program: z.string().min(1).optional() });
export type SparkSettings = z.infer<typeof sparkSettingsSchema>;

const LOCAL_MASTER = /^local(\[(\*|[1-9]\d*)(, ?\d+)?\])?$/;
const SETTING = /^(spark\.[\w./-]+)=([^\p{C}\p{Zl}\p{Zp}]*)$/u;
/** These size a job, and can name no program or address. */
const SIZE_SETTING =
  /^spark\.((driver|executor)\.(memory|memoryOverhead|cores|instances|maxResultSize)|cores\.max|default\.parallelism|sql\.shuffle\.partitions|dynamicAllocation\.(enabled|(min|max)Executors)|yarn\.queue)=[\w.-]+$/;

function settingProblem(setting: string, position: number): string | undefined {
  const [, name, value] = SETTING.exec(setting) ?? [];
  // Not quoted, in case it is a secret that was mistyped.
  if (name === undefined) return `Spark setting ${position + 1} is not of the form spark.name=value.`;
  if (namesSecret(name) || holdsSecret(value!))
    return `The setting ${hideSecrets(name)} holds a secret. ${WHERE_SECRETS_GO}`;
  if (name === 'spark.master') return 'Give the master on its own, not as the setting spark.master.';
  if (name === 'spark.remote') return 'Weft works through spark-submit, and cannot use Spark Connect.';
  if (name === 'spark.submit.deployMode' && value !== 'client')
    return 'Weft needs the client deploy mode, in which the result comes back to this computer.';
  return undefined;
}

export function settingsProblem({ master, conf }: ClusterSettings): string | undefined {
  if (master !== undefined && holdsSecret(master))
    return `The master's address holds a secret. ${WHERE_SECRETS_GO}`;
  if (master !== undefined && !LOCAL_MASTER.test(master) && !/^(yarn|[a-z][\w+.-]*:\/\/\S+)$/.test(master))
    return 'The master must be local[N], yarn, or an address such as spark://host:7077 or k8s://https://host:443.';
  return conf.map(settingProblem).find((problem) => problem !== undefined);
}

export function checkSettings(settings: ClusterSettings): void {
  const problem = settingsProblem(settings);
  if (problem) throw new InputError(problem);
}

/** What `next` adds that could start a program or send data elsewhere, as many Spark settings can. */
export function weightyChanges(before: ClusterSettings, next: ClusterSettings): string[] {
  const { master } = next;
  const isNewCluster = master !== before.master && !LOCAL_MASTER.test(master ?? '');
  return [
    ...(isNewCluster ? [`Master: ${master ?? "the one in Spark's own configuration"}`] : []),
    ...next.conf.filter((setting) => !before.conf.includes(setting) && !SIZE_SETTING.test(setting)),
  ];
}
