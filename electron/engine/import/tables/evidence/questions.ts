import type { ImportQuestion } from '../../../../common/import/options.ts';
import { quoted } from '../../report-builder.ts';
import type { ColumnProfile as Column } from './profile.ts';

export function describe({ name, position }: Column): string {
  return name ? quoted(name) : `column ${position + 1}`;
}

export function whichColumn(
  option: ImportQuestion['option'],
  message: string,
  columns: Column[],
): ImportQuestion {
  const choices = columns.slice(0, 20).map(({ name, position, example }) => ({
    label: `${name || `column ${position + 1}`}, such as ${quoted(example)}`,
    value: position + 1,
  }));
  const none = option === 'value' ? [{ label: 'None of them', value: null }] : [];
  return { message, option, choices: [...choices, ...none] };
}

export function whichKind(why: string): ImportQuestion {
  return {
    message: `${why}, so it could hold ratings or a graph. Which is it?`,
    option: 'kind',
    choices: [
      { label: 'Users and their items', value: 'ratings' },
      { label: 'Vertices and their neighbours', value: 'graph' },
    ],
  };
}
