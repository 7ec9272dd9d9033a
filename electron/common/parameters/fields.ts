import { z } from 'zod';
import { parameterInfo, type Descriptor, type ParameterInfo } from './descriptor.ts';

/** A parameter as a form shows it. */
export interface Field extends ParameterInfo {
  name: string;
  type: 'integer' | 'number' | 'boolean' | 'choice' | 'text' | 'list';
  default: unknown;
  required: boolean;
  /** A list of whole numbers. */
  hasNumbers: boolean;
  /** An enum's values. */
  options: (string | number)[];
}

function fieldOf(name: string, schema: z.ZodType): Field {
  const json = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  const options = (json.enum ??
    json.anyOf?.flatMap((choice) => choice.const ?? []) ??
    []) as Field['options'];
  const type = (['integer', 'number', 'boolean'] as const).find((plain) => plain === json.type);
  const omitted = schema.safeParse(undefined);
  return {
    ...(parameterInfo.get(schema) ?? { title: name, help: '' }),
    name,
    type: options.length > 0 ? 'choice' : (type ?? (json.type === 'array' ? 'list' : 'text')),
    default: omitted.data,
    required: !omitted.success,
    hasNumbers: (json.items as typeof json | undefined)?.type === 'integer',
    options,
  };
}

const known = new WeakMap<Descriptor, Field[]>();

export function fieldsOf(descriptor: Descriptor): Field[] {
  if (!known.has(descriptor)) {
    const schemas = Object.entries<z.ZodType>(descriptor.parameters.shape);
    known.set(
      descriptor,
      schemas.map(([name, schema]) => fieldOf(name, schema)),
    );
  }
  return known.get(descriptor)!;
}

export function defaultsOf(fields: Field[]): Record<string, unknown> {
  return Object.fromEntries(fields.map((field) => [field.name, field.default]));
}

/** For a narrow place: its symbol, if it has one. */
export function shortTitle({ title }: Field): string {
  return /\((.)\)$/u.exec(title)?.[1] ?? title.toLowerCase();
}

/** A value in the form's words. `nameOf` gives the name of a dataset or a run that is still there. */
export function valueText(
  { refersTo, choices }: Field,
  value: unknown,
  nameOf: (id: string) => string | undefined,
): string {
  if (value === undefined) return '–';
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  const text = [value]
    .flat()
    .map((one) => (typeof one === 'object' ? JSON.stringify(one) : String(one)))
    .join(', ');
  if (refersTo === 'dataset' || refersTo === 'run') return nameOf(text) ?? `A deleted ${refersTo}`;
  return choices?.[text] ?? text;
}

/** The fields whose `onlyWhen` holds. A parameter left out has its default. */
export function fieldsThatApply(fields: Field[], values: Record<string, unknown>): Field[] {
  const defaults = defaultsOf(fields);
  return fields.filter(({ onlyWhen = {} }) =>
    Object.entries(onlyWhen).every(([name, wanted]) =>
      [wanted].flat().includes(values[name] ?? defaults[name]),
    ),
  );
}
