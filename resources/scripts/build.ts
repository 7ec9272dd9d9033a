// Builds the addon, the JavaScript and the library's types.
import { run } from './tools.ts';

console.log('Building Weft. The first time takes a few minutes.');
const steps = [
  ['resources/scripts/build-native.ts'],
  ['node_modules/vite/bin/vite.js', 'build'],
  ['resources/scripts/build-types.ts'],
  ['resources/scripts/package-assets.ts'],
];
if (!steps.every((step) => run(process.execPath, ...step))) process.exit(1);
