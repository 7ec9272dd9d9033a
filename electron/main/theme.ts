// The page, the menus and the native dialogs all take their theme from `nativeTheme`.
import { dialog, nativeTheme, type MenuItemConstructorOptions } from 'electron';
import { toFailure } from '../common/errors.ts';
import type { SettingsStore } from './desk/settings-store.ts';

const themes = [
  ['system', 'Follow the System'],
  ['light', 'Light'],
  ['dark', 'Dark'],
] as const;

export function restoreTheme(settings: SettingsStore): void {
  nativeTheme.themeSource = settings.read().theme ?? 'system';
}

export function themeItems(settings: SettingsStore): MenuItemConstructorOptions[] {
  return themes.map(([theme, label]): MenuItemConstructorOptions => ({
    id: `theme-${theme}`,
    label,
    type: 'radio',
    checked: nativeTheme.themeSource === theme,
    click(): void {
      nativeTheme.themeSource = theme;
      try {
        settings.change({ theme });
      } catch (error) {
        dialog.showErrorBox('Weft could not remember the theme', toFailure(error).message);
      }
    },
  }));
}
