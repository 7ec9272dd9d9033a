// Writes docs/reference/commands.md from the command's own options and the specs' results, so that it cannot disagree with them.
import { Command, type Option } from 'commander';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { specs } from '../../../electron/analyses/specs.ts';
import { addCommands } from '../../../electron/cli/commands/index.ts';
import { packageRoot } from '../../../electron/system/package-root.ts';

type JsonSchema = z.core.JSONSchema.JSONSchema;

export const commandsPageFile = path.join(packageRoot, 'docs', 'reference', 'commands.md');

/** An option that this many commands take, in the same words, is described once. */
const SHARED_FROM = 4;
/** A result that has this many fields of an earlier one is described by how it differs. */
const ALIKE_FROM = 7;
const PARAMETERS = 'Shared parameters';
const EVERYWHERE = ['Common options', 'Spark'];

const INTRODUCTION = `# Commands and parameters

\`npm run docs:reference\` writes this page from the command itself, so do not edit it. \`weft COMMAND --help\` prints the same options.

DATA is a data file or a \`.weft\` project. A dataset or a run is given by its name. Every command takes the [common options](#common-options).
A parameter of an analysis is also a field of its form in the window, and in [the library](library.md) it has its flag's name in camel case.
"Result" names the fields that \`--json\` can print for an analysis, and [Output](output.md) gives those of the other commands.`;

const code = (text: string): string => `\`${text}\``;
const escapeBars = (text: string): string => text.replaceAll('|', '\\|');
const prose = (text: string): string => escapeBars(text).replace(/--[a-z][a-z-]*/g, code);
const linkTo = (title: string): string => `[${title}](#${title.toLowerCase().replaceAll(' ', '-')})`;
const rowOf = ({ flags, description }: Option): string =>
  `| ${escapeBars(code(flags))} | ${prose(description)} |`;
const tableOf = (options: Option[]): string =>
  options.length > 0 ? ['| Option | Meaning |', '|---|---|', ...new Set(options.map(rowOf))].join('\n') : '';
const shown = (command: Command): Option[] => command.options.filter(({ hidden }) => !hidden);

function sectionOf({ helpGroupHeading = 'Options:' }: Option): string {
  const title = helpGroupHeading.replace(/( \(.*)?:$/, '');
  return /^(Parameters|Advanced parameters|Output|Options)$/.test(title) ? PARAMETERS : title;
}

/** The fields of an object, each with the names of its own, such as `scores: [{ id, score }]`. */
function fieldsOf({ properties = {} }: JsonSchema): string[] {
  const namesIn = ({ anyOf, items, properties: own }: JsonSchema): string => {
    if (anyOf) return namesIn(anyOf[0]!);
    if (items) return namesIn(items as JsonSchema).replace(/.+/, '[$&]');
    return own ? `{ ${Object.keys(own).join(', ')} }` : '';
  };
  return Object.entries(properties).map(([name, field]) =>
    [name, namesIn(field as JsonSchema)].filter(Boolean).join(': '),
  );
}

const results = specs.map(({ name, result }) => ({
  name,
  fields: fieldsOf(z.toJSONSchema(result, { unrepresentable: 'any' })),
}));

function describeResult(analysis: string): string {
  const at = results.findIndex(({ name }) => name === analysis);
  if (at < 0) return '';
  const { fields } = results[at]!;
  const less = (all: string[], some: string[]): string[] => all.filter((field) => !some.includes(field));
  const list = (some: string[]): string => code(`{ ${some.join(', ')} }`);
  const alike = results.slice(0, at).find((earlier) => {
    const inCommon = fields.length - less(fields, earlier.fields).length;
    return inCommon >= ALIKE_FROM && inCommon > 0.7 * earlier.fields.length;
  });
  if (!alike) return `Result: ${list(fields)}.`;
  const changes = Object.entries({ without: less(alike.fields, fields), with: less(fields, alike.fields) })
    .filter(([, changed]) => changed.length > 0)
    .map(([word, changed]) => `, ${word} ${list(changed)}`);
  return `Result: that of ${linkTo(alike.name)}${changes.join('')}.`;
}

/** The options that are described once, by the section that describes them. */
function sharedSections(commands: readonly Command[]): Map<string, Option[]> {
  const every = commands.flatMap(shown);
  const placeOf = (option: Option): string => `${sectionOf(option)} ${rowOf(option)}`;
  const places = every.map(placeOf);
  const common = every.filter(
    (_, at) => places.filter((place) => place === places[at]).length >= SHARED_FROM,
  );
  // Commands name a shared option by its flag, which must therefore mean one thing in its section.
  const clear = common.filter((option) =>
    common.every(
      (other) =>
        other.long !== option.long ||
        sectionOf(other) !== sectionOf(option) ||
        rowOf(other) === rowOf(option),
    ),
  );
  const titles = [...new Set(clear.map(sectionOf))];
  return new Map(titles.map((title) => [title, clear.filter((option) => sectionOf(option) === title)]));
}

function describeCommand(command: Command, sections: Map<string, Option[]>): string[] {
  const homeOf = (option: Option): string | undefined =>
    [sectionOf(option), ...sections.keys()].find((title) =>
      sections.get(title)?.map(rowOf).includes(rowOf(option)),
    );
  const homes = new Map(shown(command).map((option) => [option, homeOf(option)]));
  const from = (title?: string): Option[] => shown(command).filter((option) => homes.get(option) === title);
  const others = [...sections.keys()].flatMap((title) => {
    const taken = from(title);
    if (taken.length === 0 || EVERYWHERE.includes(title)) return [];
    const isWhole = title !== PARAMETERS && taken.some((option) => sectionOf(option) === title);
    return isWhole ? linkTo(title) : `${linkTo(title)} (${taken.map(({ long }) => code(long!)).join(', ')})`;
  });
  const operands = command.registeredArguments.map((operand) =>
    operand.required ? operand.name().toUpperCase() : `[${operand.name().toUpperCase()}]`,
  );
  return [
    `### ${command.name()}`,
    `${code(['weft', command.name(), ...operands].join(' '))}: ${prose(command.description())}.`,
    tableOf(from(undefined)),
    others.length > 0 ? `See also: ${others.join('; ')}.` : '',
    describeResult(command.name()),
  ];
}

export function commandsPage(): string {
  const program = new Command('weft');
  addCommands(program, []);
  const sections = sharedSections(program.commands);
  const parts = [
    INTRODUCTION,
    program.commands.map((command) => linkTo(command.name())).join(' · '),
    '## Commands',
    ...program.commands.flatMap((command) => describeCommand(command, sections)),
    '## Options that several commands take',
    ...[...sections].flatMap(([title, options]) => [`### ${title}`, tableOf(options)]),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

if (import.meta.filename === process.argv[1]) writeFileSync(commandsPageFile, commandsPage());
