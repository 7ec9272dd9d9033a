import { z } from 'zod';

/** Texts in the grammar of grammar.ts. A row must pass all of them. */
export const conditionsSchema = z.array(z.string());
