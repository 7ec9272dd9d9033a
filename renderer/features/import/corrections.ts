import type { ImportPreview, Role } from '../../../electron/common/import/preview.ts';

/** The roles as the user left them, and the preview that they were chosen in. */
export interface Corrections {
  preview: ImportPreview;
  roles: Role[];
}

/** The roles for a new preview. The user's stay wherever their columns do, by name or else by position. */
export function correctedRoles(now: ImportPreview, corrections: Corrections | undefined): Role[] {
  const guessed = now.columns.map(({ role }) => role);
  if (!corrections || corrections.preview.table?.layout !== now.table?.layout) return guessed;
  const { preview, roles } = corrections;
  const byName = now.columns.map(
    ({ title }) => roles[preview.columns.findIndex((old) => old.title === title)],
  );
  const areNamedOnce = new Set(now.columns.map(({ title }) => title)).size === guessed.length;
  if (areNamedOnce && byName.includes('from') && byName.includes('to'))
    return byName.map((role) => role ?? 'attribute');
  return roles.length === guessed.length ? [...roles] : guessed;
}
