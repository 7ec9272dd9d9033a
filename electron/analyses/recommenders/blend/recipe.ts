// What a blend is made of, as a run's parameters ask for it and as its result records it.
import { z } from 'zod';

const settings = z.record(z.string(), z.unknown());

/** A model's name, or that with its parameters and its weight. */
export const ingredientSchema = z.union([
  z.string(),
  z.strictObject({
    model: z.string(),
    name: z.string().optional(),
    parameters: settings.optional(),
    weight: z.number().positive().optional(),
  }),
]);
export type Ingredient = Exclude<z.infer<typeof ingredientSchema>, string>;

export function ingredientsOf(given: z.infer<typeof ingredientSchema>[]): Ingredient[] {
  return given.map((one) => (typeof one === 'string' ? { model: one } : one));
}

/** The scores of a user with n items are divided by `unit` × n to the power of `exponent`. */
export const scaleSchema = z.object({ unit: z.number(), exponent: z.number() });
export type Scale = z.infer<typeof scaleSchema>;

export const UNSCALED: Scale = { unit: 1, exponent: 0 };

export const partSchema = z.object({
  name: z.string(),
  model: z.string(),
  /** Those of all the parts add up to 1. */
  weight: z.number(),
  scale: scaleSchema,
  /** As a run of that model would have them. */
  parameters: settings,
  result: settings,
  /** What the names of its arrays begin with. */
  prefix: z.string().regex(/^[a-z0-9-]+$/),
  /** It learned from the validation rows too. */
  isRetrained: z.boolean(),
});
export type Part = z.infer<typeof partSchema>;

export function partsOf(result: Record<string, unknown> | null | undefined): Part[] {
  return (result?.parts as Part[] | undefined) ?? [];
}

/** "EASE 60%, Trending 40%". */
export function describeMix(parts: Pick<Part, 'name' | 'weight'>[]): string {
  // Rounding the running total makes the shares add up to 100.
  const upTo = (end: number): number =>
    Math.round(100 * parts.slice(0, end).reduce((sum, { weight }) => sum + weight, 0));
  return parts.map(({ name }, at) => `${name} ${upTo(at + 1) - upTo(at)}%`).join(', ');
}
