import { Option, type Command } from 'commander';
import { existsSync } from 'node:fs';
import { flagOf } from '../../common/command-line.ts';
import { InputError } from '../../common/errors.ts';
import { hasModel, USUAL_LIST_LENGTH } from '../../common/recommenders/model-questions.ts';
import { pairsOptionsSchema } from '../../common/rpc/model.ts';
import type { RunRecord } from '../../common/run.ts';
import { RATINGS_STAY_AWAY } from '../../common/spark/location.ts';
import { startRefit } from '../../engine/model/start-refit.ts';
import { setAction } from '../action.ts';
import { optionsOf } from '../data.ts';
import { addOptions, wholeNumber, type Flags } from '../flag-values.ts';
import { questions, readRating, type Question } from '../recommend/questions.ts';
import { repeatable, restrictionOptions } from '../recommend/restriction-flags.ts';
import type { CliSession } from '../session.ts';
import { answerOf } from './analysis.ts';

export function modelOptions(): Option[] {
  return [
    new Option('--run <name>', 'The run whose model to use (default: the latest that has one)').conflicts(
      'dataset',
    ),
    new Option('--dataset <name>', 'Use the latest model of this dataset'),
  ];
}

export function chooseModel(session: CliSession, file: string): RunRecord {
  const { run: name, dataset: datasetName } = session.flags;
  if (typeof name === 'string') return session.runNamed(name);
  const dataset = typeof datasetName === 'string' ? session.datasetNamed(datasetName) : undefined;
  const run = session.available.runs.findLast(
    (one) => hasModel(one) && one.datasetId === (dataset?.id ?? one.datasetId),
  );
  if (run) return run;
  throw new InputError(
    `${file} has no trained model${dataset ? ` of "${dataset.name}"` : ''}. Train one with: weft als DATA --project ${file}`,
  );
}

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
    new Option(
      '--rate <item=value>',
      'The best items for a new user with these ratings. May be repeated',
    ).argParser(repeatable(readRating)),
    new Option('--similar <item>', 'The items most like this one, given by id or name'),
    new Option('--all', 'Write the best items of every user to --out'),
    new Option('--pairs <file>', 'Score the user-item pairs of this table'),
  ]);
  addOptions(command, 'The model', modelOptions());
  addOptions(command, 'Output', [
    new Option('--top <n>', `The length of a list (default: ${USUAL_LIST_LENGTH})`).argParser(
      wholeNumber('--top', 1),
    ),
    new Option('--explain', 'Name the rated items that add the most to each score'),
    new Option('-o, --out <file>', 'The .csv or .parquet file for --all or --pairs'),
    new Option('--exact', 'In CSV, leave text that looks like a formula as it is'),
    new Option('--bom', 'Begin CSV with a byte-order mark, for Excel'),
  ]);
  addOptions(command, 'Restricting the items', restrictionOptions());
  addOptions(command, 'Reading --pairs (all guessed by default)', optionsOf(pairsOptionsSchema));

  setAction(command, async (session, file) => {
    const question = chooseQuestion(session.flags);
    await session.openProject(file);
    const run = chooseModel(session, file);
    if (session.available.datasets.some(({ id, location }) => id === run.datasetId && location))
      session.notice(RATINGS_STAY_AWAY);
    // One question is answered before a GPU has started.
    const backend = session.choice.backend === 'auto' ? 'cpu' : session.choice.backend;
    const request = {
      project: session.engine.project.snapshot(),
      runId: run.id,
      choice: { ...session.choice, backend },
    };
    const answer = await question.ask(session, request, run);
    return { backend, ...answer, result: { ...answer.result, run: run.name } };
  });
}

export function addRefitCommand(program: Command): void {
  const command = program
    .command('refit')
    .description('Train a model again on all its data, as a new run of the project')
    .argument('<project>', 'A .weft file, which is updated');
  addOptions(command, 'The model', modelOptions());
  setAction(command, async (session, file) => {
    if (session.flags.seed !== undefined) throw new InputError('A refit keeps the seed of its run.');
    if (!existsSync(file)) throw new InputError(`Could not open ${file}: there is no such file or folder.`);
    await session.openTarget(file);
    const id = startRefit(session.engine, chooseModel(session, file), session.choice);
    const [run] = (await session.finish([id])) as [RunRecord];
    session.notice(`${run.name}: ${run.note}`);
    return answerOf(run, session);
  });
}
