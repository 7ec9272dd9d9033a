#include "core/layout/components.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/views/vertex_measures.h"

namespace weft::layout {
namespace {

constexpr double kGap = 1.4, kLoneGap = 0.85, kAspect = 1.7;

struct Frame {
  double left, top, scale, width, height;
};

Frame frame_of(std::span<const int32_t> members, const Point* points) {
  const auto count = static_cast<double>(members.size());
  double x = 0, y = 0, spread = 0;
  Point least = points[members[0]], most = least;
  for (const int32_t vertex : members) {
    const Point point = points[vertex];
    x += point.x / count, y += point.y / count;
    least = {std::min(least.x, point.x), std::min(least.y, point.y)};
    most = {std::max(most.x, point.x), std::max(most.y, point.y)};
  }
  for (const int32_t vertex : members)
    spread += (std::pow(points[vertex].x - x, 2) + std::pow(points[vertex].y - y, 2)) / count;
  // An even disc of area n has a spread of n / 2π.
  const double scale = spread > 0 ? std::sqrt((count - 1) / 6 / spread) : 0;
  const double gap = members.size() > 1 ? kGap : kLoneGap;
  return {least.x, least.y, scale, scale * (most.x - least.x) + gap, scale * (most.y - least.y) + gap};
}

}  // namespace

Components::Components(ThreadPool& pool, const Csr& graph)
    : graph_(graph), members_(host_array<int32_t>(graph.rows)), places_(host_array<int32_t>(graph.rows)) {
  const auto names = host_array<int32_t>(graph.rows), sizes = host_array<int32_t>(graph.rows);
  connected_components(pool, graph, {names.data(), static_cast<size_t>(graph.rows)});
  auto order = host_array<int32_t>(graph.rows);
  int64_t count = 0;
  for (int32_t vertex = 0; vertex < graph.rows; ++vertex) {
    places_[vertex] = sizes[names[vertex]]++;
    if (names[vertex] == vertex) order[count++] = vertex;
  }
  order = order.first(count);
  std::sort(order.begin(), order.end(),
            [&](int32_t a, int32_t b) { return std::pair(sizes[b], a) < std::pair(sizes[a], b); });
  starts_ = host_array<int64_t>(count + 1);
  const Array<int32_t>& first_of = sizes;
  for (int64_t at = 0; at < count; ++at)
    starts_[at + 1] = starts_[at] + std::exchange(first_of[order[at]], static_cast<int32_t>(starts_[at]));
  for (int32_t vertex = 0; vertex < graph.rows; ++vertex)
    members_[first_of[names[vertex]] + places_[vertex]] = vertex;
}

Level Components::level(ThreadPool& pool, int64_t component) const {
  const std::span<const int32_t> own = members(component);
  const auto for_each_edge = [&](auto&& visit) {
    pool.for_ranges(std::ssize(own), 1024, [&](int64_t begin, int64_t end, int) {
      for (int64_t at = begin; at < end; ++at) {
        int64_t place = 0;
        for (int64_t entry = graph_.offsets[own[at]]; entry < graph_.offsets[own[at] + 1]; ++entry) {
          // Amounts often span many powers of ten, and the heaviest edges would draw all else into a point.
          const float weight = graph_.values ? std::sqrt(graph_.values[entry]) : 1;
          if (weight > 0 && graph_.indices[entry] != own[at])
            visit(at, place++, graph_.indices[entry], weight);
        }
      }
    });
  };
  const auto offsets = host_array<int64_t>(std::ssize(own) + 1);
  const auto masses = host_array<float>(std::ssize(own));
  for_each_edge([&](int64_t at, int64_t place, int32_t, float weight) {
    offsets[at] = place + 1;
    masses[at] += weight;
  });
  const auto indices = host_array<int32_t>(counts_to_offsets(offsets));
  const auto weights = graph_.values ? host_array<float>(indices.size()) : Array<float>();
  const double mean =
      std::accumulate(masses.begin(), masses.end(), 0.0) / static_cast<double>(indices.size());
  for_each_edge([&](int64_t at, int64_t place, int32_t other, float weight) {
    indices[offsets[at] + place] = places_[other];
    if (weights) weights[offsets[at] + place] = static_cast<float>(std::max(weight / mean, 0.05));
  });
  for (float& mass : masses) mass = static_cast<float>(mass / mean + 1);
  return {host_csr(static_cast<int32_t>(own.size()), offsets, indices, weights), masses, {}};
}

void Components::pack(const Point* points, Point* result) const {
  const auto frames = host_array<Frame>(count());
  double area = 0, tallest = 0;
  for (int64_t at = 0; at < count(); ++at) {
    frames[at] = frame_of(members(at), points);
    area += frames[at].width * frames[at].height;
    tallest = std::max(tallest, frames[at].height);
  }
  double height = std::max(tallest, std::sqrt(area / kAspect));
  if (count() > 0 && frames[0].width * frames[0].height > 0.7 * area) {
    // The rest go all to the right of a giant component or all below it, whichever leaves it larger.
    const double wide = frames[0].width / kAspect;
    height = std::max(wide, area / frames[0].width) < std::max(area / tallest / kAspect, tallest) ? HUGE_VAL
                                                                                                  : tallest;
  }
  // A column is as wide as its first component, and smaller ones share a row of it.
  double left = 0, right = 0, top = 0, bottom = 0, x = 0;
  for (int64_t at = 0; at < count(); ++at) {
    const Frame& frame = frames[at];
    if (x + frame.width > right) x = left, top = bottom;
    if (top + frame.height > height) x = left = right, top = bottom = 0;
    for (const int32_t vertex : members(at)) {
      result[vertex] = {static_cast<float>(x + frame.scale * (points[vertex].x - frame.left)),
                        static_cast<float>(top + frame.scale * (points[vertex].y - frame.top))};
    }
    x += frame.width;
    right = std::max(right, x);
    bottom = std::max(bottom, top + frame.height);
  }
}

}  // namespace weft::layout
