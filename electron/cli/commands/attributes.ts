import { Option, type Command } from 'commander';
import { InputError } from '../../common/errors.ts';
import { attributeEditsSchema } from '../../common/import/options.ts';
import { reportNotices } from '../../common/import/report.ts';
import { tableOf } from '../../common/project/result-tables.ts';
import { setAction } from '../action.ts';
import { chooseDataset, optionsOf, refusal } from '../data.ts';
import { addOptions, parseFlags } from '../flag-values.ts';
import { isProjectFile } from '../session.ts';
import { sideTableOptions, sideTablesOf } from '../side-tables.ts';
import { formatTable } from '../terminal.ts';

export function addAttributesCommand(program: Command): void {
  const command = program
    .command('attributes')
    .description("List a dataset's attributes, add a table of them, or choose which give the names")
    .argument('<project>', 'A .weft project, which is saved with the changes')
    .addOption(new Option('--dataset <name>', 'Which dataset, when the project holds several'));
  addOptions(command, 'Changes', [
    ...sideTableOptions(),
    ...optionsOf(attributeEditsSchema.omit({ sideTables: true })),
  ]);
  setAction(command, async (session, file) => {
    const { api, flags } = session;
    if (!isProjectFile(file))
      throw new InputError(`${file} is not a project. Make one with: weft inspect DATA --project NAME.weft`);
    const edits = parseFlags(attributeEditsSchema, { ...flags, sideTables: sideTablesOf(flags) });
    const isEdited = Object.values(edits).some(Boolean);
    if (isEdited) await session.openTarget(file);
    await session.openProject(file);
    const { id, name } = await chooseDataset(session, file, undefined);
    if (isEdited) {
      const outcome = await api.attributes.edit({ datasetId: id, edits });
      if ('question' in outcome) throw refusal(outcome.question);
      for (const notice of [...outcome.report.notes, ...reportNotices(outcome.report)])
        session.notice(notice);
    }

    const { attributes: all, nameAttributes } = await session.datasetNamed(id);
    const { rows } = await api.attributes.page({ datasetId: id, start: 0, count: all.length });
    const attributes = rows.map(({ owner, name, type, isCategory, examples }) => ({
      name,
      owner,
      type,
      category: isCategory,
      givesNames: owner !== 'rows' && nameAttributes?.[owner] === name,
      examples,
    }));
    const shown = attributes.map(({ name, owner, type, category, givesNames, examples }) => ({
      attribute: name,
      of: owner,
      holds: givesNames ? 'names' : type === 'text' ? 'text' : category ? 'categories' : 'amounts',
      examples: examples.join(' · '),
    }));
    const text =
      shown.length > 0
        ? formatTable(tableOf('attributes', `Attributes of ${name}`, shown))
        : `${name} has no attributes.`;
    return { result: { attributes }, text };
  });
}
