import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Command, Option } from 'commander';
import { InputError } from '../common/errors.ts';
import { idsFileOf } from '../common/export.ts';
import { realTarget } from '../system/replace-file.ts';
import type { Flags } from './flag-values.ts';

/** The same for every name of a file: through links, and in any case where the disk ignores case. */
function identityOf(file: string): string {
  if (!existsSync(file)) return realTarget(file);
  const { dev, ino } = statSync(file, { bigint: true });
  return `${dev}:${ino}`;
}

/** Any flag may name a file, as `--pattern` does, unless it is known to take a name. */
function mayNameInput(option: Option): boolean {
  return option.attributeName() !== 'out' && !/name/i.test(option.flags);
}

/** Refuses an `--out` that would replace any file that the command reads. */
export function keepInputs(command: Command, flags: Flags): void {
  const { out } = flags;
  if (typeof out !== 'string') return;
  const outputs = path.extname(out).toLowerCase() === '.npy' ? [out, idsFileOf(out)] : [out];
  const inputs = [
    { role: 'the data', values: command.processedArgs.flat() },
    ...command.options
      .filter(mayNameInput)
      .map((option) => ({ role: `given to ${option.long}`, values: [flags[option.attributeName()]].flat() })),
  ];
  for (const output of outputs) {
    const own = identityOf(output);
    // Data may be a folder of parts.
    const folder = existsSync(output) && identityOf(path.dirname(realTarget(output)));
    for (const { role, values } of inputs) {
      for (const file of values.filter((value: unknown) => typeof value === 'string')) {
        const identity = identityOf(file);
        if (identity !== own && identity !== folder) continue;
        const what = identity === own ? file : `a part of ${file}`;
        throw new InputError(`--out would replace ${what}, which is ${role}. Choose another name.`);
      }
    }
  }
}
