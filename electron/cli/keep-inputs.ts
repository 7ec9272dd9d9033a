import { existsSync, statSync } from 'node:fs';
import type { Command } from 'commander';
import { InputError } from '../common/errors.ts';
import type { Flags } from './flag-values.ts';

/** The same for every name of a file: through links, and in any case where the disk ignores case. */
function identityOf(file: unknown): string | undefined {
  if (typeof file !== 'string' || !existsSync(file)) return undefined;
  const { dev, ino } = statSync(file, { bigint: true });
  return `${dev}:${ino}`;
}

/** Refuses an `--out` that is one of the command's arguments, or the value of another of its `<file>` flags. */
export function keepInputs(command: Command, flags: Flags): void {
  const out = identityOf(flags.out);
  if (out === undefined) return;
  const inputs = [
    { role: 'the data', files: command.processedArgs },
    ...command.options
      .filter((option) => option.flags.endsWith('<file>') && option.attributeName() !== 'out')
      .map((option) => ({ role: `given to ${option.long}`, files: [flags[option.attributeName()]].flat() })),
  ];
  for (const { role, files } of inputs) {
    const file: unknown = files.find((each) => identityOf(each) === out);
    if (file)
      throw new InputError(`--out would replace ${String(file)}, which is ${role}. Choose another name.`);
  }
}
