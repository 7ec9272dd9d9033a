// Runs steps with one thread for each index. cpu/on_threads.h is its twin.
#pragma once

#include <cub/device/device_scan.cuh>

#include "cuda/launch.cuh"

namespace weft::cuda {

template <class Step>
__global__ void run_step(int64_t begin, int64_t end, Step step) {
  const int64_t at = begin + global_thread();
  if (at < end) step(at);
}

struct OnCard {
  Context& context;

  template <class Step>
  void each(int64_t count, const Step& step) const {
    constexpr int64_t kPerLaunch = 1 << 25;
    for (int64_t begin = 0; begin < count; begin += kPerLaunch) {
      if (begin > 0) context.synchronize();
      context.throw_if_cancelled();
      const int64_t end = std::min(begin + kPerLaunch, count);
      launch(context, run_step<Step>, grid_for(end - begin), begin, end, step);
    }
  }

  // Exclusive, and in place.
  void prefix_sums(const Array<int64_t>& counts) const {
    run_cub(context, [&](void* scratch, size_t& bytes) {
      return cub::DeviceScan::ExclusiveSum(scratch, bytes, counts.data(), counts.data(),
                                           static_cast<int>(counts.size()), context.stream());
    });
  }
};

}  // namespace weft::cuda
