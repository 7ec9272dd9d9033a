// Which settings of one model to try next. It walks each ladder in turn, in the direction that improves, until the gain
// is too small. It is a function of the tries so far alone, so a search that is resumed goes on where it was.
import type { Entry, Ladder, Settings } from '../search-space.ts';

export interface Outcome {
  /** Null for settings that cannot be trained. */
  loss: number | null;
  /** Where it stood on each ladder. */
  used: Settings;
}

type Tried = Pick<Outcome, 'loss'> & { settings: Settings };

/** A smaller gain is likelier to be chance than to be worth leaving a model's own choice for. */
export function improves(loss: number | null, best: number, leastGain: number): boolean {
  return loss !== null && loss < best - leastGain * Math.abs(best);
}

/** Whether a try takes the best one's place. If it only gives settings back to their defaults, the other must show a gain. */
export function supersedes(tried: Tried, best: Tried, leastGain: number): boolean {
  const given = Object.entries(tried.settings);
  const isPlainer =
    given.length < Object.keys(best.settings).length &&
    given.every(([name, value]) => best.settings[name] === value);
  return isPlainer
    ? !improves(best.loss, tried.loss!, leastGain)
    : improves(tried.loss, best.loss!, leastGain);
}

function stepOn(ladder: Ladder, value: unknown, direction: number): unknown {
  if ('times' in ladder)
    return value ? Number((Number(value) * ladder.times ** direction).toPrecision(3)) : null;
  const at = ladder.indexOf(value);
  if (at >= 0) return at + direction in ladder ? ladder[at + direction] : null;
  const beyond = ladder.filter((rung) => direction * (Number(rung) - Number(value)) > 0);
  return beyond.at(direction > 0 ? 0 : -1) ?? null;
}

/** `outcomeOf` is undefined for settings that are untried. Returns the first of those, or nothing once it has settled. */
export function nextSettings(
  { start = {}, ladders = {} }: Pick<Entry, 'start' | 'ladders'>,
  outcomeOf: (settings: Settings) => Outcome | undefined,
  leastGain: number,
): Settings | undefined {
  let settings: Settings = start;
  let best = outcomeOf(settings);
  if (!best) return settings;
  if (best.loss === null) return undefined;
  const held: Settings = {};
  for (const [name, ladder] of Object.entries(ladders)) {
    let hasRisen = false;
    for (const direction of [1, -1]) {
      while (direction > 0 || !hasRisen) {
        const value = stepOn(ladder!, best.used[name], direction);
        if (value === null) break;
        const next: Settings = { ...settings, ...held, [name]: value };
        const outcome = outcomeOf(next);
        if (!outcome) return next;
        if (!improves(outcome.loss, best.loss!, leastGain)) break;
        [settings, best, hasRisen] = [next, outcome, direction > 0];
      }
    }
    // What the start switched on is of no use here, so what was tuned and held with it is tuned again without.
    if (start[name] && best.used[name] === 0)
      return nextSettings({ start: { ...start, [name]: 0 }, ladders }, outcomeOf, leastGain);
    held[name] = best.used[name];
  }
  return undefined;
}
