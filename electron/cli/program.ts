import { Command, CommanderError } from 'commander';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { toFailure, type ErrorCode } from '../common/errors.ts';
import { packageRoot } from '../system/package-root.ts';
import { explainFileError } from '../system/file-errors.ts';
import { withVariantChosen } from './commands/analysis.ts';
import { withModelChosen } from './commands/gnn.ts';
import { addCommands } from './commands/index.ts';
import { printNotice } from './terminal.ts';

const BAD_INPUT = 2;
const exitStatuses: Partial<Record<ErrorCode, number>> = { input: BAD_INPUT, cancelled: 130 };

function buildProgram(words: string[]): Command {
  const { version } = JSON.parse(readFileSync(path.join(packageRoot, 'package.json'), 'utf8'));
  const program = new Command('weft')
    .description('Recommender and graph analysis. "weft COMMAND --help" lists the options of a command.')
    .version(version)
    .option('--json', 'Print one JSON object on standard output')
    .enablePositionalOptions()
    .configureOutput({ outputError: (text) => printNotice(text.replace(/^error:/, 'weft:').trimEnd()) })
    .exitOverride();
  addCommands(program, words);
  return program;
}

export async function main(): Promise<number> {
  // A reader that stops early, such as `head`, is no fault.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code === 'EPIPE') return;
      process.once('exit', () => (process.exitCode = 1));
      if (stream === process.stdout)
        printNotice(`weft: ${toFailure(explainFileError(error, 'Could not print the answer')).message}`);
    });
  }
  try {
    const words = withModelChosen(withVariantChosen(process.argv.slice(2)));
    await buildProgram(words).parseAsync(words, { from: 'user' });
    return 0;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : BAD_INPUT;
    const { code, message } = toFailure(error);
    printNotice(`weft: ${code === 'cancelled' ? 'Interrupted.' : message}`);
    return exitStatuses[code] ?? 1;
  }
}
