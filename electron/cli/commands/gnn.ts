import { Option, type Command } from 'commander';
import { specs } from '../../analyses/specs.ts';
import { InputError } from '../../common/errors.ts';

const command = 'gnn';
const models = specs.filter(({ variantOf }) => variantOf?.command === command);
const analyses = models.map(({ name }) => name);
const { flag } = models[0]!.variantOf!;

/** Turns `gnn DATA --model lightgcn` into `lightgcn DATA`, before any flag is read: each model has its own. */
export function withModelChosen(words: string[]): string[] {
  const named = words.findIndex((word) => !word.startsWith('-'));
  if (words[named] !== command) return words;
  const parts = words.flatMap((word) =>
    word.startsWith(`${flag}=`) ? [flag, word.slice(flag.length + 1)] : word,
  );
  const at = parts.indexOf(flag, named);
  if (at < 0 && parts.some((word) => ['--help', '-h'].includes(word))) return words;
  const model = at < 0 ? undefined : parts[at + 1];
  if (model !== undefined && analyses.includes(model)) return parts.with(named, model).toSpliced(at, 2);
  const given = model === undefined ? '' : `, and was given "${model}"`;
  throw new InputError(`${command} needs ${flag} ${analyses.join(` or ${flag} `)}${given}.`);
}

/** It is there for the help: with a model, the words have become that model's own command. */
export function addGnnCommand(program: Command): void {
  const help = `${models.map(({ name, summary }) => `${name}: ${summary}. `).join('')}With this, --help lists the model’s parameters`;
  program
    .command(command)
    .description('Train a graph recommender')
    .argument('<data>', 'A ratings file or a .weft project')
    .addOption(new Option(`${flag} <name>`, help).choices(analyses).makeOptionMandatory());
}
