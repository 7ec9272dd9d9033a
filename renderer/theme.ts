import { darkTheme, type ConfigProviderProps } from 'naive-ui';
import { computed, ref, watchEffect } from 'vue';
import { CHART_FONT } from '../electron/common/charts/chart.ts';
import { palettes, type ThemeName } from '../electron/common/charts/palette.ts';

const prefersDark = matchMedia('(prefers-color-scheme: dark)');

/** Follows the system, unless View › Theme overrides what the page is told. */
export const themeName = ref<ThemeName>(prefersDark.matches ? 'dark' : 'light');
prefersDark.addEventListener('change', ({ matches }) => (themeName.value = matches ? 'dark' : 'light'));

export const palette = computed(() => palettes[themeName.value]);

watchEffect(() => {
  const { style } = document.documentElement;
  style.colorScheme = themeName.value;
  for (const [name, colour] of Object.entries(palette.value)) {
    if (typeof colour === 'string') style.setProperty(`--${name}`, colour);
  }
});

export const controlTheme = computed((): ConfigProviderProps => {
  const { accent, danger, warning, success, text, muted, border, surface, background, series } =
    palette.value;
  const shades = (name: string, colour: string, hover = colour): Record<string, string> => ({
    [`${name}Color`]: colour,
    [`${name}ColorHover`]: hover,
    [`${name}ColorPressed`]: colour,
    [`${name}ColorSuppl`]: colour,
  });
  const isDark = themeName.value === 'dark';
  return {
    theme: isDark ? darkTheme : null,
    themeOverrides: {
      Checkbox: { border: `1px solid ${muted}` },
      common: {
        ...shades('primary', accent, series[0]),
        ...shades('info', accent),
        ...shades('error', danger),
        ...shades('warning', warning),
        ...shades('success', success),
        fontFamily: CHART_FONT,
        fontSize: '13px',
        fontSizeSmall: '13px',
        fontSizeMedium: '13px',
        heightMedium: '30px',
        heightSmall: '26px',
        borderRadius: '5px',
        textColor1: text,
        textColor2: text,
        textColor3: muted,
        placeholderColor: muted,
        placeholderColorDisabled: muted,
        dividerColor: border,
        bodyColor: background,
        cardColor: surface,
        modalColor: surface,
        popoverColor: surface,
        boxShadow2: isDark
          ? `0 0 0 1px ${muted}66, 0 8px 24px rgb(0 0 0 / 60%)`
          : `0 0 0 1px ${border}, 0 6px 20px rgb(0 0 0 / 18%)`,
        tableColor: surface,
        tableHeaderColor: background,
      },
    },
  };
});
