// Builds out/native/weft.node. WEFT_CUDA=off leaves CUDA out, and WEFT_CUDA=on fails without it.
// WEFT_CUDA_ARCH=90 builds for one card only.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { isInstalled, root, run } from './tools.ts';

const buildFolder = path.resolve(root, process.env.WEFT_NATIVE_OUT ?? 'out/native');
const needsCuda = process.env.WEFT_CUDA === 'on';
const wantsCuda = process.env.WEFT_CUDA !== 'off' && isInstalled('nvcc');

const NVCC_REJECTED = `
WARNING: Weft was built WITHOUT CUDA. nvcc is installed, but CMake could not compile with it.
${
  process.platform === 'win32'
    ? 'Run the CUDA installer again, after that of Visual Studio, with "Visual Studio Integration" ticked.'
    : 'If nvcc does not support this C++ compiler, set CUDAHOSTCXX to one that it does, or install CUDA 13.'
}
CMake's log is in ${path.join(buildFolder, 'CMakeFiles')}. WEFT_CUDA=off builds without this warning.
`;

function lacksCuda(): boolean {
  const cache = path.join(buildFolder, 'CMakeCache.txt');
  return wantsCuda && !/^CMAKE_CUDA_COMPILER:.*nvcc/m.test(readFileSync(cache, 'utf8'));
}

function cmake(...args: string[]): void {
  if (run('cmake', ...args)) return;
  if (wantsCuda) {
    console.error(
      'If the errors above come from nvcc, install CUDA 13, or set WEFT_CUDA=off to build without it.',
    );
  }
  process.exit(1);
}

function configuration(): string[] {
  const { WEFT_CUDA, WEFT_CUDA_ARCH, WEFT_SANITIZE, WEFT_WERROR, CI } = process.env;
  const launcher = isInstalled('ccache') ? 'ccache' : '';
  return [
    ...(isInstalled('ninja') && process.platform !== 'win32' ? ['-GNinja'] : []),
    '-DCMAKE_BUILD_TYPE=Release',
    `-DWEFT_CUDA=${WEFT_CUDA === 'off' ? 'OFF' : 'ON'}`,
    WEFT_CUDA_ARCH ? `-DWEFT_CUDA_ARCH=${WEFT_CUDA_ARCH}` : '-UWEFT_CUDA_ARCH',
    `-DWEFT_SANITIZE=${WEFT_SANITIZE ?? ''}`,
    `-DWEFT_WERROR=${CI || WEFT_WERROR ? 'ON' : 'OFF'}`,
    `-DCMAKE_CXX_COMPILER_LAUNCHER=${launcher}`,
    `-DCMAKE_CUDA_COMPILER_LAUNCHER=${launcher}`,
  ];
}

// Lets ccache serve one checkout's objects to another.
process.env.CCACHE_BASEDIR ??= root;

const options = configuration();
const stamp = path.join(buildFolder, 'options.txt');
if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== options.join('\n') || lacksCuda()) {
  cmake('-S', 'native', '-B', buildFolder, '--no-warn-unused-cli', ...options);
  writeFileSync(stamp, options.join('\n'));
}
if (needsCuda && (!wantsCuda || lacksCuda())) {
  console.error('WEFT_CUDA=on needs an nvcc on the PATH that CMake can compile with. Install CUDA 13.');
  process.exit(1);
}
process.env.CMAKE_BUILD_PARALLEL_LEVEL ??= String(availableParallelism());
cmake('--build', buildFolder, '--config', 'Release');
if (lacksCuda()) console.error(NVCC_REJECTED);
