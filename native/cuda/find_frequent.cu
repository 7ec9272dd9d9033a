// Runs the search for images with one thread for each seeker. Searches differ greatly in length, so a thread
// takes a new task whenever it ends one, and its warp goes on together a level at a time.
#include "core/ops/find_frequent.h"
#include "cuda/launch.cuh"

namespace weft {
namespace {

using namespace frequent;

constexpr int kThreads = 128;
constexpr int64_t kQuota = 1 << 15;

// A thread takes no new task after `kQuota` steps, and drops the rest of a task that alone takes as many.
__global__ void __launch_bounds__(kThreads) seek_images(const Round round, int64_t* next_task) {
  Seeker seeker;
  int64_t drop_at = 0;
  bool has_task = false, is_over = false;
  while (__any_sync(cuda::kAllLanes, !is_over)) {
    if (!has_task && !is_over) {
      const int64_t task = seeker.steps() < kQuota ? add_shared(next_task, 1) : round.tasks();
      has_task = task < round.tasks();
      is_over = !has_task;
      if (has_task) seeker.take(round, task);
      drop_at = seeker.steps() + kQuota;
    }
    __syncwarp();
    if (has_task)
      has_task = seeker.advance(round) && !(seeker.is_between_roots() && seeker.steps() > drop_at);
  }
}

}  // namespace

bool find_frequent(cuda::Context& context, const FrequentTask& task) {
  const int64_t blocks = cuda::resident_blocks(context, seek_images, kThreads);
  const auto run = [&](const Round& round) {
    const Array<int64_t> next_task = context.zeros<int64_t>(1);
    for (int64_t taken = 0; taken < round.tasks();) {
      context.throw_if_cancelled();
      const cuda::Grid grid{std::min(blocks, divide_up<int64_t>(round.tasks() - taken, kThreads)), kThreads};
      cuda::launch(context, seek_images, grid, round, next_task.data());
      context.download_bytes(&taken, next_task.data(), sizeof taken);
    }
  };
  const Card card{blocks * kThreads, run};
  return mine(context, &card, task);
}

}  // namespace weft
