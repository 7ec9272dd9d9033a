// Each warp takes an equal run of entries, whatever their rows. Eight lanes share an inner product, so that
// they read whole cache lines; a lane then scores one entry. Every sum has a fixed order.
#include "core/ops/als.h"
#include "cuda/launch.cuh"

namespace weft {
namespace cuda {
namespace {

constexpr int kGroup = 8, kWarpEntries = 1024, kThreads = 256;

__device__ __forceinline__ float product_of(float a, float b) { return a * b; }
__device__ __forceinline__ float product_of(float4 a, float4 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

// Each lane names a pair, and gets its inner product.
template <class Vector>
__device__ __forceinline__ float inner_products(const Model& model, int32_t user, int32_t item) {
  const int length = model.factors / static_cast<int>(sizeof(Vector) / sizeof(float)),
            member = lane_id() % kGroup;
  const Vector *x[kGroup], *y[kGroup];
  float sums[kGroup] = {};
#pragma unroll
  for (int n = 0; n < kGroup; ++n) {
    x[n] = reinterpret_cast<const Vector*>(model.users.factors) +
           int64_t{__shfl_sync(kAllLanes, user, n, kGroup)} * length;
    y[n] = reinterpret_cast<const Vector*>(model.items.factors) +
           int64_t{__shfl_sync(kAllLanes, item, n, kGroup)} * length;
  }
  for (int at = member; at < length; at += kGroup) {
#pragma unroll
    for (int n = 0; n < kGroup; ++n) sums[n] += product_of(__ldg(x[n] + at), __ldg(y[n] + at));
  }
  float mine = 0;
#pragma unroll
  for (int n = 0; n < kGroup; ++n) {
    const float sum = warp_sum<kGroup>(sums[n]);
    if (member == n) mine = sum;
  }
  return mine;
}

template <class Vector>
__global__ void __launch_bounds__(kThreads)
    sum_errors(PredictionErrors request, int64_t first_warp, ErrorSums* by_warp) {
  const CsrView& matrix = request.matrix;
  const int64_t warp = first_warp + global_thread() / kWarp, begin = warp * kWarpEntries;
  if (begin >= matrix.entries) return;
  const int64_t end = min(begin + kWarpEntries, matrix.entries);
  ErrorSums sums;
  int32_t row = matrix.row_of(begin);
  for (int64_t base = begin; base < end; base += kWarp) {
    const int64_t entry = min(base + lane_id(), end - 1);
    if (matrix.offsets[row + 1] <= entry)
      row = matrix.offsets[row + 2] > entry ? row + 1 : matrix.row_of(entry);
    const int32_t user = request.user(row), item = request.item(entry);
    const float product = inner_products<Vector>(request.model, max(user, 0), max(item, 0));
    if (base + lane_id() < end) request.score(entry, user, item, product, sums);
  }
  sums = {warp_sum(sums.squared), warp_sum(sums.absolute)};
  if (lane_id() == 0) by_warp[warp] = sums;
}

}  // namespace
}  // namespace cuda

ErrorSums prediction_errors(cuda::Context& context, const PredictionErrors& request) {
  constexpr int64_t kBlockWarps = cuda::kThreads / cuda::kWarp;
  const int factors = request.model.factors;
  const Array<ErrorSums> by_warp =
      context.allocate<ErrorSums>(divide_up<int64_t>(request.matrix.entries, cuda::kWarpEntries));
  const int64_t step =
      round_up((int64_t{context.card().multiprocessors} << 17) / (factors + 16), kBlockWarps);
  for (int64_t first = 0; first < by_warp.size(); first += step) {
    context.throw_if_cancelled();
    cuda::launch(context, factors % 4 == 0 ? cuda::sum_errors<float4> : cuda::sum_errors<float>,
                 cuda::grid_for(std::min(step, by_warp.size() - first) * cuda::kWarp, cuda::kThreads),
                 request, first, by_warp.data());
    context.synchronize();
  }
  ErrorSums total;
  for (const ErrorSums& part : context.download(by_warp)) total += part;
  return total;
}

}  // namespace weft
