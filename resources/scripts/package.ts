// Builds, then makes this system's installers in dist/. Arguments go to electron-builder, as in `--linux tar.gz`.
import './build.ts';
import { run } from './tools.ts';

if (!run(process.execPath, 'node_modules/electron-builder/cli.js', ...process.argv.slice(2))) process.exit(1);
