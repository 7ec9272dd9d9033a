import { describe, expect, it } from 'vitest';
import {
  distinctLabelColours,
  LABEL_COLOURS,
  LABEL_INK,
  labelColour,
} from '../../electron/common/charts/label-colours.ts';
import { palettes } from '../../electron/common/charts/palette.ts';
import { colourLabels } from '../../electron/common/pictures/looks.ts';

// prettier-ignore
/** On linear RGB, at full severity: Machado, Oliveira and Fernandes (2009). */
const visions = {
  normal: [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
  protanopia: [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
  deuteranopia: [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.01182, 0.04294, 0.968881]],
  tritanopia: [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.3039]],
};
// prettier-ignore
/** Each row is divided by the white point's. */
const toXyz = [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]];

const times = (matrix, vector) => matrix.map((row) => row.reduce((sum, x, at) => sum + x * vector[at], 0));

function linear(colour) {
  const parts = colour.match(/\w\w/g).map((pair) => parseInt(pair, 16) / 255);
  return parts.map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
}

function lab(colour, vision) {
  const seen = times(vision, linear(colour)).map((part) => Math.min(1, Math.max(0, part)));
  const [x, y, z] = times(toXyz, seen).map((t) => (t > 0.008856 ? Math.cbrt(t) : 7.787 * t + 16 / 116));
  return [116 * y - 16, 500 * (x - y), 200 * (y - z)];
}

/** The pairs that are nearer than 10 in CIELAB, about four times the least difference that can be seen. */
function confused(colours, vision) {
  const distance = (a, b) => Math.hypot(...lab(a, vision).map((x, at) => x - lab(b, vision)[at]));
  return colours.flatMap((a, at) =>
    colours.slice(0, at).flatMap((b) => (distance(a, b) < 10 ? `${a} ${b}` : [])),
  );
}

describe.each(Object.entries(visions))('with %s vision', (name, vision) => {
  it.each([
    ['light series', palettes.light.series],
    ['dark series', palettes.dark.series],
    ['labels', LABEL_COLOURS],
  ])('the colours of the %s stay apart', (_, colours) => {
    expect(confused(colours, vision)).toEqual([]);
  });

  it.each(['light', 'dark'])('more heat stands further from the %s ground', (theme) => {
    const { surface, heat } = palettes[theme];
    const gaps = [surface, ...heat].map((colour) =>
      Math.abs(lab(colour, vision)[0] - lab(surface, vision)[0]),
    );
    expect(Math.min(...heat.map((_, at) => gaps[at + 1] - gaps[at]))).toBeGreaterThan(5);
  });

  it('a red and a green of equal lightness are confused only in deuteranopia', () => {
    expect(confused(['#c8553d', '#6b8a35'], vision)).toHaveLength(name === 'deuteranopia' ? 1 : 0);
  });
});

it.each(LABEL_COLOURS)('a label on %s has a contrast of 4.5', (colour) => {
  const [ground, ink] = [colour, LABEL_INK].map((one) => times(toXyz, linear(one))[1] + 0.05);
  expect(ground / ink).toBeGreaterThan(4.5);
});

it('a label has one colour in the explorer and in patterns, whatever else is shown', () => {
  for (const labels of [['1'], ['0', '1', '1'], ['user', 'item']]) {
    const codes = Float64Array.from(labels, (label) => labels.indexOf(label));
    const { fills, swatches } = colourLabels(codes, (code) => labels[code]);
    expect(Array.from(fills, (fill) => swatches[fill].colour)).toEqual(labels.map(labelColour));
  }
});

it('of labels that would share a colour, the first keeps it, and no other loses its own', () => {
  const [first, second, third] = LABEL_COLOURS;
  expect(labelColour('9')).toBe(first);
  expect([...distinctLabelColours(['0', '9', '1', '0']).values()]).toEqual([first, third, second]);
});
