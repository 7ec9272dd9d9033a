export type ThemeName = 'light' | 'dark';

export interface Palette {
  background: string;
  surface: string;
  sidebar: string;
  border: string;
  text: string;
  muted: string;
  accent: string;
  danger: string;
  warning: string;
  success: string;
  /** After the hues of Okabe and Ito. They stay apart under the common kinds of colour blindness. */
  series: string[];
  /** From little to much, after viridis. Much is the furthest from the ground, and little still shows on it. */
  heat: string[];
}

/** The window's colours and its charts'. In CSS each is a variable, such as `--muted`. */
export const palettes: Record<ThemeName, Palette> = {
  light: {
    background: '#f8f9fb',
    surface: '#ffffff',
    sidebar: '#f0f2f5',
    border: '#dfe3e8',
    text: '#1c232b',
    muted: '#525d69',
    accent: '#0068a5',
    danger: '#b3400a',
    warning: '#8a5a00',
    success: '#007a5a',
    series: ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#6b7480', '#664422'],
    heat: ['#b5de2b', '#35b779', '#26828e', '#47559b', '#5c166b'],
  },
  dark: {
    background: '#16191e',
    surface: '#1d2127',
    sidebar: '#121418',
    border: '#30363f',
    text: '#e3e7ec',
    muted: '#9aa5b1',
    accent: '#62b8ec',
    danger: '#ff9466',
    warning: '#e6b450',
    success: '#3cc79f',
    series: ['#56b4e9', '#e69f00', '#20b88c', '#cc79a7', '#f0e442', '#3d8fd1', '#c0c7cf', '#e8701a'],
    heat: ['#5159a8', '#2f7f9e', '#22a884', '#7ad151', '#f4e61e'],
  },
};

/** Where `series` has its grey, which is kept for what belongs to no group. */
export const GREY = 6;

/** How many groups are told apart by colour at once. */
export const MOST_COLOURS = 7;

/** For amounts: from viridis, without the ends that vanish on a light or a dark ground. */
export const RAMP = ['#6a5aa8', '#33809e', '#22a884', '#7ac84f', '#e0c21b'];

/** For the communities of a graph, largest first, on either ground. Where each lies tells them apart too. */
export const GROUP_COLOURS = [
  '#3584e4',
  '#f28522',
  '#26a869',
  '#e0445c',
  '#9563d6',
  '#e3b91c',
  '#1fbad1',
  '#f07fc4',
  '#a06a3c',
  '#93c933',
  '#0e8585',
  '#b8399b',
];

export interface Swatch {
  name: string;
  colour: string;
  /** How many things have it. */
  count?: number;
}

export interface Legend {
  title: string;
  swatches: Swatch[];
  /** Its colours are those of lines, and not of dots. */
  ofLines?: boolean;
  range?: string;
}
