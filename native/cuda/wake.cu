#include <cuda_runtime.h>

#include "cuda/wake.h"

namespace weft::cuda {

void wake(int ordinal) {
  int count = 0;
  if (cudaGetDeviceCount(&count) == cudaSuccess && ordinal >= 0 && ordinal < count) cudaSetDevice(ordinal);
}

}  // namespace weft::cuda
