import { Option, type Command } from 'commander';
import { flagOf } from '../../common/command-line.ts';
import { InputError } from '../../common/errors.ts';
import { USUAL_LIST_LENGTH } from '../../analyses/recommenders/questions/answers.ts';
import { pairsOptionsSchema } from '../../common/import/pairs.ts';
import { RATINGS_STAY_AWAY } from '../../common/spark/location.ts';
import { setAction } from '../action.ts';
import { optionsOf } from '../data.ts';
import { addOptions, repeatedOption, countOption, type Flags } from '../flag-values.ts';
import { chooseModel, modelOptions } from '../recommend/choose-model.ts';
import { questions, readRating, type Question } from '../recommend/questions.ts';
import { restrictionOptions } from '../recommend/restriction-flags.ts';

/** Exactly one, with no flag that it would ignore. */
function chooseQuestion(flags: Flags): Question {
  const asked = Object.keys(questions).filter((key) => flags[key] !== undefined);
  if (asked.length !== 1)
    throw new InputError(
      'Give one of --for USER, --rate ITEM=VALUE, --similar ITEM, --all and --pairs FILE.',
    );
  const question = questions[asked[0]!]!;
  const idle = Object.values(questions)
    .flatMap(({ takes }) => takes)
    .find((key) => flags[key] !== undefined && !question.takes.includes(key));
  if (idle) throw new InputError(`${flagOf(idle)} has no meaning with ${flagOf(asked[0]!)}.`);
  return question;
}

export function addRecommendCommand(program: Command): void {
  const command = program
    .command('recommend')
    .description('Ask a trained model for recommendations, similar items or scores')
    .argument('<project>', 'A .weft file');
  addOptions(command, 'The question', [
    new Option('--for <user>', 'The best items for this user, given by id or name'),
    repeatedOption(
      '--rate <item=value>',
      'The best items for a new user with these ratings. Repeat it for each, from the oldest to the latest',
      readRating,
    ),
    new Option('--similar <item>', 'The items most like this one, given by id or name'),
    new Option('--all', 'Write the best items of every user to --out'),
    new Option('--pairs <file>', 'Score the user-item pairs of this table'),
  ]);
  addOptions(command, 'The model', modelOptions());
  addOptions(command, 'Output', [
    countOption('--top <n>', `The length of a list (default: ${USUAL_LIST_LENGTH})`, 1),
    new Option('--include-seen', 'Let a list hold the user’s own items (default: as the run was tested)'),
    new Option('--no-include-seen', 'Leave the user’s own items out'),
    new Option('--explain', 'Name the rated items that add the most to each score'),
    new Option('-o, --out <file>', 'The .xlsx, .csv or .parquet file for --all or --pairs'),
    new Option('--exact', 'In CSV, leave text that looks like a formula as it is'),
    new Option('--bom', 'Begin CSV with a byte-order mark, for Excel'),
  ]);
  addOptions(command, 'Restricting the items', restrictionOptions());
  addOptions(command, 'Reading --pairs (all guessed by default)', optionsOf(pairsOptionsSchema));

  setAction(command, async (session, file) => {
    const question = chooseQuestion(session.flags);
    session.api.wakeDevice(session.flags.all ? session.choice : session.quickChoice);
    await session.openProject(file);
    const run = await chooseModel(session, file);
    if (session.available.datasets.some(({ id, location }) => id === run.datasetId && location))
      session.notice(RATINGS_STAY_AWAY);
    const choice = session.quickChoice;
    const request = { runId: run.id, choice };
    const answer = await question.ask(session, request, run);
    return { backend: choice.backend, ...answer, result: { ...answer.result, run: run.name } };
  });
}
