import { InputError, toFailure, WeftError } from '../common/errors.ts';

const storageCauses: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'your disk quota is used up',
  EFBIG: 'the file would be larger than this disk allows',
  EIO: 'the disk reported a fault',
  EBUSY: 'another program is using it',
  EMFILE: 'too many files are open',
};

const inputCauses: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  ENOTDIR: 'part of its path is not a folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission was denied',
  EPERM: 'permission was denied',
  EROFS: 'the disk is read-only',
  ENAMETOOLONG: 'its name is too long',
  ELOOP: 'its links lead in a circle',
};

export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && 'syscall' in error && 'code' in error ? String(error.code) : undefined;
}

/** Puts a system error into the user's words, after `failed`: "Could not save a.weft". Others pass unchanged. */
export function explainFileError(error: unknown, failed: string): unknown {
  const code = systemCode(error);
  if (code === undefined) return error;
  if (code in inputCauses) return new InputError(`${failed}: ${inputCauses[code]}.`);
  return new WeftError('storage', `${failed}: ${storageCauses[code] ?? (error as Error).message}.`);
}

export function damaged(file: string, cause: string): InputError {
  return new InputError(`${file} is damaged, and was left as it is: ${cause}.`);
}

/** Runs a check of `file`, whose complaints name only their cause. */
export function checking<T>(file: string, check: () => T): T {
  try {
    return check();
  } catch (error) {
    const { code, message } = toFailure(error);
    throw code === 'input' ? damaged(file, message.replace(/\.$/, '')) : error;
  }
}

/** What a save was about to write is not as it should be. A saved copy may mend that. */
export class SpoiltError extends WeftError {
  constructor(message: string) {
    super('storage', message);
  }
}
