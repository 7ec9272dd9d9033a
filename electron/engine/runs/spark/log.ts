import { closeSync, mkdtempSync, openSync, rmSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { hideSecrets, namesSecret } from '../../../common/spark/secrets.ts';

const LINES_SHOWN = 20;
const LONGEST_SHOWN = 300;
const LONGEST_KEPT = 10_000;
const STACK_FRAME = /^\s+(at |\.\.\. \d+ more)/;

/** The first that matches any line is given. */
const hints: [RegExp, string][] = [
  [
    /JAVA_HOME is not set|java: (command )?not found|bin\/java: No such file/,
    'Spark needs Java: install it, or set JAVA_HOME.',
  ],
  [/UnsupportedClassVersionError/, 'This Spark needs a newer Java: set JAVA_HOME.'],
  [/No module named 'numpy'/, "The job needs NumPy in Spark's Python, on every machine."],
  [/java\.lang\.OutOfMemoryError/, 'Raise spark.driver.memory or spark.executor.memory.'],
  [/StackOverflowError/, 'Many iterations need the setting spark.checkpoint.dir.'],
  [/SingularMatrixException/, 'Raise λ.'],
  [
    /No FileSystem for scheme|Class \S+FileSystem not found/,
    "This Spark has no connector for the location's scheme.",
  ],
];

/** What spark-submit prints, with secrets hidden before anything is written. */
export class SparkLog {
  readonly #folder = mkdtempSync(path.join(tmpdir(), 'weft-spark-'));
  readonly #file = path.join(this.#folder, 'spark.log');
  readonly #descriptor = openSync(this.#file, 'wx');
  readonly #secrets = Object.entries(process.env).flatMap(([name, value]) =>
    value && namesSecret(name) && !/^(OLD)?PWD$/.test(name) ? [value] : [],
  );
  readonly #last: string[] = [];
  #hint: string | undefined;
  #isKept = false;

  clean(text: string): string {
    return hideSecrets(text, this.#secrets)
      .slice(0, LONGEST_KEPT)
      .replace(/(?!\t)\p{Cc}/gu, ' ');
  }

  add(text: string): void {
    const line = this.clean(text);
    try {
      writeSync(this.#descriptor, `${line}\n`);
    } catch {
      // A full disk loses the log, and not the job.
    }
    this.#hint ??= hints.find(([pattern]) => pattern.test(line))?.[1];
    if (STACK_FRAME.test(line)) return;
    if (this.#last.push(line.slice(0, LONGEST_SHOWN)) > LINES_SHOWN) this.#last.shift();
  }

  /** A failure's message: its cause, a blank line, and the end of the log, whose file is then kept. */
  explain(cause: string): string {
    this.#isKept = this.#last.length > 0;
    if (!this.#isKept) return `${cause} It printed nothing.`;
    const summary = [cause, this.#hint, `Its log is in ${this.#file}, and ends:`].filter(Boolean).join(' ');
    return `${summary}\n\n${this.#last.join('\n')}`;
  }

  close(): void {
    closeSync(this.#descriptor);
    if (!this.#isKept) rmSync(this.#folder, { recursive: true, force: true });
  }
}
