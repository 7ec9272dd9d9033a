import { describe, expect, it } from 'vitest';
import { fieldsOf } from '../../electron/common/parameters/fields.ts';
import { specs } from '../../electron/analyses/specs.ts';

describe.each(specs)('$title', (descriptor) => {
  const fields = fieldsOf(descriptor);

  it.each(fields)('explains $name', ({ title, help, options, choices }) => {
    expect(title).toMatch(/^\P{Ll}/u);
    expect(help).toMatch(/^\P{Ll}.*\.$/su);
    expect(help.split(' ').length).toBeGreaterThanOrEqual(5);
    const unworded = options.filter((option) => typeof option === 'string' && !choices?.[option]);
    expect(unworded).toEqual([]);
  });

  it('gives no two parameters the same title or help', () => {
    expect(new Set(fields.map(({ title }) => title)).size).toBe(fields.length);
    expect(new Set(fields.map(({ help }) => help)).size).toBe(fields.length);
  });
});
