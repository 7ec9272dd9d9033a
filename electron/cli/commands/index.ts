import type { Command } from 'commander';
import { specs } from '../../analyses/specs.ts';
import { addAnalysisCommand } from './analysis.ts';
import { addAttributesCommand } from './attributes.ts';
import { addCompareCommand } from './compare.ts';
import { addDevicesCommand } from './devices.ts';
import { addDrawCommand } from './draw.ts';
import { addExportCommand } from './export.ts';
import { addGnnCommand } from './gnn.ts';
import { addInspectCommand } from './inspect.ts';
import { addMatchesCommand } from './matches.ts';
import { addRatingsGraphCommand } from './ratings-graph.ts';
import { addRecommendCommand } from './recommend.ts';
import { addRefitCommand } from './refit.ts';
import { addResumeCommand } from './resume.ts';
import { addSampleCommand } from './sample.ts';
import { addShowCommand } from './show.ts';
import { addSimilarityGraphCommand } from './similarity-graph.ts';
import { addSweepCommand } from './sweep.ts';
import { addVerticesCommand } from './vertices.ts';

type AddCommand = (program: Command, words: string[]) => void;

/** In the order of the help. */
const commands = new Map<string, AddCommand>([
  ['devices', addDevicesCommand],
  ['inspect', addInspectCommand],
  ['attributes', addAttributesCommand],
  ...specs.map((descriptor): [string, AddCommand] => [
    descriptor.name,
    (program) => addAnalysisCommand(program, descriptor),
  ]),
  ['gnn', addGnnCommand],
  ['recommend', addRecommendCommand],
  ['refit', addRefitCommand],
  ['matches', addMatchesCommand],
  ['vertices', addVerticesCommand],
  ['draw', addDrawCommand],
  ['sample', addSampleCommand],
  ['ratings-graph', addRatingsGraphCommand],
  ['similarity-graph', addSimilarityGraphCommand],
  ['sweep', addSweepCommand],
  ['compare', addCompareCommand],
  ['show', addShowCommand],
  ['resume', addResumeCommand],
  ['export', addExportCommand],
]);

/** Adds only the command that the words name, if they name one: making every command's flags would double the start. */
export function addCommands(program: Command, words: string[]): void {
  const named = commands.get(words.find((word) => !word.startsWith('-')) ?? '');
  const asksForOverview = ['--help', '-h'].includes(words.find((word) => word !== '--json') ?? '');
  for (const add of named && !asksForOverview ? [named] : commands.values()) add(program, words);
}
