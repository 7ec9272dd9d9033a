import js from '@eslint/js';
import vue from 'eslint-plugin-vue';
import globals from 'globals';
import ts from 'typescript-eslint';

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
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['electron/{common,analyses,webgpu}/**'],
    rules: { 'no-restricted-globals': ['error', 'process', 'Buffer', 'window', 'document'] },
  },
);
