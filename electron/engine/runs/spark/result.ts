// A job's result.zip. It may come from anywhere, so nothing in it is taken on trust.
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { chunksOf, type DType } from '../../../common/arrays.ts';
import { InputError, toFailure } from '../../../common/errors.ts';
import type { Monitor } from '../../../common/progress.ts';
import { hideSecrets } from '../../../common/spark/secrets.ts';
import { writePieces } from '../../../system/write-pieces.ts';
import { fileBytes, headOf } from '../../import/source/bytes.ts';
import { openArchive, type Archive } from '../../import/source/zip.ts';
import { checkNpy, checkTexts } from '../../project/file/check-arrays.ts';
import type { ArrayFolder } from '../../project/storage/array-folder.ts';
import { readNpyHeader } from '../../project/storage/npy.ts';

export const BUNDLE_VERSION = 1;
const LONGEST_DESCRIPTION = 1 << 20;

const shown = (most: number): z.ZodType<string> =>
  z
    .string()
    .max(most)
    .transform((text) => hideSecrets(text.replace(/\p{Cc}/gu, ' ')));

const descriptionSchema = z.object({
  format: z.literal('weft-spark-result'),
  version: z.literal(BUNDLE_VERSION),
  digest: z.string(),
  analysis: z.string().max(100),
  parameters: z.record(z.string(), z.unknown()),
  spark: z.object({ version: shown(100), master: shown(1000) }),
  /** From Spark's start to the job's end. */
  seconds: z.number().min(0),
  notes: z.array(shown(10_000)).max(20),
  answer: z.unknown(),
});
type Description = z.infer<typeof descriptionSchema>;

function unusable(name: string, problem: string): InputError {
  return new InputError(`${name} is not a usable Spark result: ${problem.replace(/\.$/, '')}.`);
}

function parsed<Schema extends z.ZodType>(name: string, schema: Schema, given: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(given);
  if (!error) return data;
  const [{ path: place, message }] = error.issues as [z.core.$ZodIssue];
  throw unusable(name, `"${place.join('.')}" is wrong (${message})`);
}

export class JobResult {
  readonly name: string;
  readonly description: Description;
  readonly #archive: Archive;

  private constructor(name: string, description: Description, archive: Archive) {
    this.name = name;
    this.description = description;
    this.#archive = archive;
  }

  static async open(file: string, monitor: Monitor): Promise<JobResult> {
    const name = path.basename(file);
    const archive = await openArchive(await fileBytes(file, monitor), monitor);
    const member = archive.get('result.json');
    if (!member) throw unusable(name, 'it has no result.json');
    const { head, whole } = await headOf(member.chunks(), LONGEST_DESCRIPTION);
    if (!whole) throw unusable(name, 'its result.json is too long');
    let given: unknown;
    try {
      given = JSON.parse(head.toString());
    } catch {
      throw unusable(name, 'its result.json is not JSON');
    }
    return new JobResult(name, parsed(name, descriptionSchema, given), archive);
  }

  answer<Schema extends z.ZodType>(schema: Schema): z.output<Schema> {
    return this.checked(schema, this.description.answer);
  }

  /** For what is worked out from the answer. */
  checked<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
    return parsed(this.name, schema, value);
  }

  /** Copies an array into `folder`. Floats must be finite, and integers not negative. Without a shape, any length will do. */
  async take(folder: ArrayFolder, name: string, dtype: DType, shape?: number[]): Promise<void> {
    const member = this.#archive.get(`${name}.npy`);
    if (!member) throw unusable(this.name, `it has no ${name}.npy`);
    const file = folder.fileOf(name);
    mkdirSync(folder.path, { recursive: true });
    await writePieces(file, member.chunks());
    this.#checking(() => {
      checkNpy(file);
      const found = readNpyHeader(file).shape.join(' × ');
      if (shape && found !== shape.join(' × '))
        throw new InputError(`${name}.npy is ${found}, and must be ${shape.join(' × ')}`);
      const fits = dtype === 'float32' ? Number.isFinite : (value: number | bigint): boolean => value >= 0;
      for (const [chunk] of chunksOf(folder.open(name, dtype))) {
        for (const value of chunk) if (!fits(value)) throw new InputError(`${name}.npy holds ${value}`);
      }
    });
  }

  async takeTexts(folder: ArrayFolder, name: string, count: number): Promise<void> {
    await this.take(folder, `${name}.offsets`, 'int64', [count + 1]);
    await this.take(folder, `${name}.bytes`, 'uint8');
    this.#checking(() => checkTexts(folder.fileOf(`${name}.offsets`)));
  }

  #checking(check: () => void): void {
    try {
      check();
    } catch (error) {
      const { code, message } = toFailure(error);
      throw code === 'input' ? unusable(this.name, message) : error;
    }
  }
}
