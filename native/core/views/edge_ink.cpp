// Whole lines would miss the cache at every step. The picture is cut across each axis into bands that fit it,
// and one thread draws a band's part of every line, in order. So the sums are the same on any number of
// threads.
#include "core/views/edge_ink.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/errors.h"

namespace weft {
namespace {

constexpr int32_t kBand = 16;

// At the step `first + n` it lies at `across + n * slope`.
struct Line {
  float across, slope, ink;
  int32_t fill;
};

struct Steps {
  int16_t first, last;
};

// Those that are longer on one axis.
struct Lines {
  std::vector<Line> lines;
  std::vector<Steps> steps;
};

Lines lines_along(const InkedEdges& edges, int axis, int32_t length) {
  Lines found;
  for (size_t edge = 0; edge < edges.inks.size(); ++edge) {
    const float *a = &edges.points[2 * edges.ends[2 * edge]],
                *b = &edges.points[2 * edges.ends[2 * edge + 1]];
    if ((std::abs(a[1] - b[1]) > std::abs(a[0] - b[0])) != axis) continue;
    const double slope = (double{b[1 - axis]} - a[1 - axis]) / (double{b[axis]} - a[axis]);
    const double first = std::max<double>(0, std::ceil(std::min(a[axis], b[axis]))),
                 last = std::min<double>(length - 1, std::max(a[axis], b[axis]));
    if (!(first <= last) || !std::isfinite(slope)) continue;
    found.lines.push_back(
        {static_cast<float>(a[1 - axis] + slope * (first - a[axis])), static_cast<float>(slope),
         static_cast<float>(edges.inks[edge] * std::sqrt(1 + slope * slope)), edges.fills[edge]});
    found.steps.push_back({static_cast<int16_t>(first), static_cast<int16_t>(last)});
  }
  return found;
}

// `band` has `breadth` pixels for each step from `begin`.
void draw_band(const Lines& all, std::span<const float> colours, int32_t begin, int32_t breadth,
               float* band) {
  const auto edge = static_cast<float>(breadth - 1);
  constexpr size_t kBatch = 1024;
  for (size_t start = 0; start < all.steps.size(); start += kBatch) {
    // Whether a line crosses the band is too hard to foresee for a branch.
    size_t crossing[kBatch], count = 0;
    for (size_t at = start; at < std::min(start + kBatch, all.steps.size()); ++at) {
      crossing[count] = at;
      count += (all.steps[at].last >= begin) & (all.steps[at].first < begin + kBand);
    }
    for (const size_t at : std::span(crossing, count)) {
      const auto [first, last] = all.steps[at];
      const auto [across, slope, ink, fill] = all.lines[at];
      const float red = ink * colours[3 * fill], green = ink * colours[3 * fill + 1],
                  blue = ink * colours[3 * fill + 2];
      const float on_lower[8] = {red, green, blue, ink},
                  to_upper[8] = {-red, -green, -blue, -ink, red, green, blue, ink};
      for (int32_t step = std::max<int32_t>(first, begin), end = std::min(last + 1, begin + kBand);
           step < end; ++step) {
        const float place = across + slope * static_cast<float>(step - first);
        if (!(place >= 0 && place < edge)) continue;
        const auto whole = static_cast<int32_t>(place);
        const float share = place - static_cast<float>(whole);
        float* const pair = band + 4 * ((step - begin) * breadth + whole);
#ifdef __GNUC__
#pragma GCC unroll 1  // Unrolled first, it is no longer vectorised.
#endif
        for (int part = 0; part < 8; ++part) pair[part] += on_lower[part] + share * to_upper[part];
      }
    }
  }
}

}  // namespace

void add_edge_ink(ThreadPool& pool, const InkedEdges& edges, int32_t width, int32_t height,
                  std::span<float> sums) {
  require(std::max(width, height) <= INT16_MAX && std::ssize(sums) == int64_t{4} * width * height,
          "The sums do not fit the picture");
  const auto is_vertex = [&](int32_t end) { return end >= 0 && end < std::ssize(edges.points) / 2; };
  const auto is_colour = [&](uint8_t fill) { return fill < edges.colours.size() / 3; };
  require(edges.ends.size() == 2 * edges.inks.size() && edges.fills.size() == edges.inks.size() &&
              std::ranges::all_of(edges.ends, is_vertex) && std::ranges::all_of(edges.fills, is_colour),
          "An edge lacks a vertex or a colour");
  for (const int axis : {0, 1}) {
    const int32_t length = axis ? height : width, breadth = axis ? width : height;
    const Lines lines = lines_along(edges, axis, length);
    pool.for_ranges(length, kBand, [&](int64_t begin, int64_t end, int) {
      std::vector<float> band(4 * kBand * breadth);
      draw_band(lines, edges.colours, static_cast<int32_t>(begin), breadth, band.data());
      for (int64_t place = 0; place < breadth; ++place) {
        for (int64_t step = begin; step < end; ++step) {
          float* const pixel = &sums[4 * (axis ? step * width + place : place * width + step)];
          for (int part = 0; part < 4; ++part)
            pixel[part] += band[4 * ((step - begin) * breadth + place) + part];
        }
      }
    });
  }
}

}  // namespace weft
