import js from '@eslint/js';
import vue from 'eslint-plugin-vue';
import globals from 'globals';
import { builtinModules } from 'node:module';
import ts from 'typescript-eslint';

const node = { regex: `^(node:|(${builtinModules.join('|')})$)`, message: 'This folder runs without Node.' };
const electron = { regex: '^electron$', message: 'Only main/ and preload/ may use Electron.' };
const layers = ['analyses', 'webgpu', 'engine', 'main', 'preload', 'cli', 'library', 'renderer'];

/** Imports point one way: a folder may use `common`, itself, and the layers named here. */
function layer(folder, allowed, ...bans) {
  const others = layers.filter((name) => !folder.endsWith(name) && !allowed.includes(name));
  const upward = {
    regex: `^(\\.\\./)+(electron/)?(${others.join('|')})/`,
    allowTypeImports: folder === 'renderer',
    message: `${folder} may not import this layer.`,
  };
  return {
    files: [`${folder}/**`],
    rules: { 'no-restricted-imports': ['error', { patterns: [upward, ...bans] }] },
  };
}

export default ts.config(
  { ignores: ['out', 'dist', 'test-results', 'test/fixtures', '.*/'] },
  js.configs.recommended,
  ts.configs.strict,
  vue.configs['flat/essential'],
  {
    languageOptions: { globals: globals.node, parserOptions: { parser: ts.parser } },
    rules: {
      eqeqeq: 'error',
      'vue/no-v-html': 'error',
      // With noUncheckedIndexedAccess, `!` is how an index known to be in range is written.
      '@typescript-eslint/no-non-null-assertion': 'off',
    },
  },
  {
    files: ['{electron,renderer,resources}/**/*.{ts,vue}'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  { files: ['renderer/**', 'test/e2e/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['electron/{common,analyses,webgpu}/**'],
    rules: { 'no-restricted-globals': ['error', 'process', 'Buffer', 'window', 'document'] },
  },
  layer('electron/common', ['analyses'], node, electron),
  layer('electron/analyses', [], node, electron),
  layer('electron/webgpu', [], node, electron),
  layer('electron/engine', ['analyses', 'webgpu'], electron),
  layer('electron/cli', ['analyses', 'engine'], electron),
  layer('electron/library', ['analyses', 'engine'], electron),
  layer('electron/main', ['analyses', 'engine']),
  layer('electron/preload', [], node),
  layer('renderer', ['analyses', 'webgpu'], node, electron),
);
