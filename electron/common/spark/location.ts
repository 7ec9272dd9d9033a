import { z } from 'zod';
import { columnSchema } from '../import/options.ts';
import { holdsSecret, WHERE_SECRETS_GO } from './secrets.ts';

/** A table that only Spark reads. The job guesses whatever is left out, and says what it took. */
export const locationSchema = z.object({
  /** A file, a folder or a glob, with its scheme. */
  url: z.string().max(4000),
  format: z.enum(['parquet', 'csv']),
  /** The users or the sources. */
  from: columnSchema.optional(),
  to: columnSchema.optional(),
  /** Null for none. */
  value: columnSchema.nullable().optional(),
  header: z.boolean().optional(),
  separator: z.string().min(1).max(8).optional(),
});
export type ClusterLocation = z.infer<typeof locationSchema>;

export const newLocationSchema = z.object({
  kind: z.enum(['ratings', 'graph']),
  name: z.string().min(1).optional(),
  location: locationSchema,
  directed: z.boolean().optional(),
});
export type NewLocation = z.infer<typeof newLocationSchema>;

export const RATINGS_STAY_AWAY =
  'The ratings stay on the cluster, so recommendations come without reasons and may include items that a user has already rated.';

/** A scheme has two letters or more, which no Windows drive has. */
export function isLocation(text: string): boolean {
  return /^[a-z][a-z\d+.-]+:\/./i.test(text);
}

export function urlProblem(url: string): string | undefined {
  if (!isLocation(url) || /\p{Cc}/u.test(url))
    return 'A location begins with a scheme, as in hdfs:///data/ratings, s3a://bucket/ratings or file:///mnt/ratings.csv.';
  // A lone ? is a glob, and name=value in a path is a partition. Together they are a signed link's query.
  if (holdsSecret(url) || /\?[^/]*=/.test(url)) return `The location holds a secret. ${WHERE_SECRETS_GO}`;
  return undefined;
}

/** A folder with no telling name is most often Parquet. */
export function guessFormat(url: string): ClusterLocation['format'] {
  return /\.(csv|tsv|txt|dat|edges)(\.(gz|bz2))?\/?$/i.test(url) ? 'csv' : 'parquet';
}

/** The last part of the path that is not a glob, without its ending. */
export function nameOfLocation(url: string): string {
  const part = url.split('/').findLast((one) => one !== '' && !/[*?{[]/.test(one)) ?? url;
  return part.replace(/(?<=.)\.(parquet|csv|tsv|txt)(\.(gz|bz2))?$/i, '');
}

export function onlySparkReads(name: string): string {
  return `${name} is a location on a cluster, which only the Spark backend reads.`;
}
