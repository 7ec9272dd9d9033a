import { z } from 'zod';

/** Names a dataset or a run, and its folder: so it can never be a path. */
export const recordIdSchema = z.string().regex(/^[a-z0-9][a-z0-9-]{0,63}$/);

export function newRecordId(): string {
  return crypto.randomUUID();
}
