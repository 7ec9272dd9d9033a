import { InputError } from '../../../common/errors.ts';
import type { ImportOptions } from '../../../common/import/options.ts';
import { quoted } from '../report-builder.ts';
import type { Source } from '../source/source.ts';
import { nameRank } from '../tables/column-names.ts';
import { plainNumber } from '../values/numbers.ts';
import { arePlainTimes, DateReader, guessTimeUnit, type TimeUnit } from '../values/times.ts';
import { takeAttribute, type Edge } from './graph-sink.ts';

/** Takes the weights and the times of a graph format's edges from the attributes that were chosen for them. */
export class EdgeMeasures {
  readonly #source: Source;
  readonly #chosen: Pick<ImportOptions, 'value' | 'time'>;
  readonly #found = new Set<'value' | 'time'>();
  readonly #dates: DateReader;
  #unit: TimeUnit | undefined;
  #latest = -1;

  constructor(source: Source, { value, time, dateOrder }: ImportOptions) {
    this.#source = source;
    this.#chosen = { value, time };
    this.#dates = new DateReader(source.name, dateOrder);
  }

  get hasPlainTimes(): boolean {
    return this.#unit !== undefined && arePlainTimes(this.#unit, this.#latest);
  }

  /** Unless the user has chosen. */
  timesFrom(attribute: string): void {
    if (this.#chosen.time === undefined) this.#chosen.time = attribute;
  }

  /** A weight that the format found gives way to the chosen one, and is kept as an attribute. */
  weighed(edge: Edge): Edge {
    const { value } = this.#chosen;
    if (value === undefined) return edge;
    const attributes = [...edge.attributes];
    const chosen = value === null ? undefined : takeAttribute(attributes, String(value));
    const isOwn = chosen === undefined && value !== null && nameRank(String(value), 'value') >= 0;
    const weight = isOwn ? edge.weight : chosen;
    if (weight !== undefined) this.#found.add('value');
    if (!isOwn && edge.weight !== undefined) attributes.push(['weight', edge.weight]);
    return { ...edge, weight, attributes };
  }

  /** Takes the times out of the edges' attributes. */
  times(edges: Edge[]): Float64Array | undefined {
    const { time } = this.#chosen;
    if (!time) return undefined;
    const texts = edges.map((edge) => takeAttribute((edge.attributes = [...edge.attributes]), String(time)));
    if (texts.some(Boolean)) this.#found.add('time');
    const unit = (this.#unit ??= guessTimeUnit(texts.map(plainNumber).filter(Number.isFinite)));
    return Float64Array.from(edges, ({ line }, at) => {
      const text = texts[at] ?? '';
      const number = plainNumber(text);
      const seconds = Number.isNaN(number) ? this.#dates.read(text, line) : unit.toSeconds(number);
      if (Math.abs(seconds) < 1e12) {
        this.#latest = Math.max(this.#latest, Number.isNaN(number) ? Infinity : Math.abs(seconds));
        return seconds;
      }
      this.#source.report.add('bad-time', line, text);
      return NaN;
    });
  }

  /** `attributes` are those that the edges turned out to have. */
  finish(attributes: string[]): void {
    for (const role of ['value', 'time'] as const) {
      const wanted = this.#chosen[role];
      if (wanted && !this.#found.has(role))
        throw new InputError(
          `The edges of ${this.#source.name} have no attribute ${quoted(String(wanted))} to take the ${role} from. They have: ${attributes.join(', ') || 'none'}.`,
        );
    }
    this.#dates.order.askIfOpen();
  }
}
