#include "core/views/sparse_product.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "core/prefetch.h"
#include "core/thread_pool.h"

namespace weft {
namespace {

constexpr int64_t kWorkBetweenCancels = 1 << 24, kAhead = 4, kFarAhead = 32;
// The sums of more columns than this do not stay in cache, and are fetched ahead.
constexpr int32_t kCachedColumns = 1 << 17;

struct Entry {
  float value;
  int32_t column;
};

constexpr auto is_larger = [](Entry a, Entry b) {
  return a.value != b.value ? a.value > b.value : a.column < b.column;
};

// The k largest of some entries. They gather in a buffer that is cut back to k whenever it is full, after
// which most entries fail one comparison with `floor`.
class Largest {
 public:
  explicit Largest(size_t k) : k_(k), entries_(host_array<Entry>(2 * static_cast<int64_t>(k) + 64)) {}

  // Safely below any value that can still be kept, even one that is yet to be rounded.
  double floor() const { return floor_; }
  size_t size() const { return size_; }

  void add(Entry entry) {
    entries_[static_cast<int64_t>(size_++)] = entry;
    if (std::cmp_equal(size_, entries_.size())) cut();
  }

  // In any order. It is then empty again.
  std::span<Entry> take() {
    if (size_ > k_) cut();
    floor_ = kNoFloor;
    return {entries_.data(), std::exchange(size_, 0)};
  }

 private:
  static constexpr double kNoFloor = -std::numeric_limits<double>::infinity();

  void cut() {
    Entry* const last = entries_.data() + k_ - 1;
    std::nth_element(entries_.data(), last, entries_.data() + std::exchange(size_, k_), is_larger);
    floor_ = last->value - 1e-5 * std::abs(last->value) - 1e-37;
  }

  size_t k_, size_ = 0;
  Array<Entry> entries_;
  double floor_ = kNoFloor;
};

double value_at(const Csr& matrix, int64_t at) { return matrix.values ? matrix.values[at] : 1; }

void check_codes(std::span<const int32_t> codes, int32_t least, int32_t count) {
  require(std::ranges::all_of(codes, [&](int32_t code) { return code >= least && code < count; }),
          "The product has no such row or column");
}

void check_product(const SparseProduct& product, int32_t least_row) {
  require(product.left.columns == product.right.rows, "The matrices do not fit each other");
  check_codes(product.rows, least_row, product.left.rows);
}

// Gustavson's method: one row is summed in a dense array, which is left all zeros for the next.
class RowSummer {
 public:
  explicit RowSummer(int32_t columns)
      : sums_(host_array<double>(columns)), touched_(host_array<int32_t>(int64_t{columns} + 1)) {}

  // The entries of the row that are kept, in any order.
  std::span<Entry> entries_of(const ThreadPool& pool, const SparseProduct& product,
                              const TopProducts& request, int32_t row, Largest& best) {
    const auto& [left, right, rows] = product;
    int64_t work = 0;
    for (int64_t at = left.offsets[row]; at < left.offsets[row + 1]; ++at)
      work += request.window > 0 ? request.window : right.length(left.indices[at]);
    // Past this much work, looking at every column afterwards costs less than noting the touched ones.
    const bool is_dense = work >= right.columns;
    const int64_t count = request.window > 0 ? add_followers(product, request.window, row)
                          : is_dense         ? add_up<false>(pool, product, row)
                                             : add_up<true>(pool, product, row);
    const bool is_noted = request.window > 0 || !is_dense;
    const auto is_allowed = [&](int32_t column) {
      return request.allowed.empty() || request.allowed[column];
    };
    const auto set_skipped = [&](double value) {
      if (const Csr* skip = request.skip) {
        for (int64_t at = skip->offsets[row]; at < skip->offsets[row + 1]; ++at)
          sums_[skip->indices[at]] = value;
      }
    };

    if (!request.leaders.empty()) set_skipped(1);
    for (const int32_t column : request.leaders) {
      if (sums_[column] == 0 && is_allowed(column)) best.add({request.terms[column], column});
      if (std::cmp_equal(best.size(), request.k)) break;
    }
    set_skipped(0);
    const auto pointer = [](auto values) { return values.empty() ? nullptr : values.data(); };
    const double* const norms = pointer(request.norms);
    const float *const scales = pointer(request.scales), *const terms = pointer(request.terms);
    const double own_norm = norms ? norms[row] : 0, shrink = request.shrink;
    double* const sums = sums_.data();
    const int32_t* const touched = is_noted ? touched_.data() : nullptr;
    if (norms) sums[row] = 0;
    const int64_t fetched = touched && right.columns > kCachedColumns ? count - kFarAhead : 0;
    double floor = best.floor();
    for (int64_t at = 0; at < count; ++at) {
      if (at < fetched) {
        prefetch(sums + touched[at + kFarAhead]);
        if (norms) prefetch(norms + touched[at + kFarAhead]);
      }
      const int32_t column = touched ? touched[at] : static_cast<int32_t>(at);
      const double sum = std::exchange(sums[column], 0),
                   divisor = norms ? own_norm * norms[column] + shrink : 1;
      const float scale = scales ? scales[column] : 1, term = terms ? terms[column] : 0;
      if (sum * scale < (floor - term) * divisor || sum == 0 || !is_allowed(column)) continue;
      const float value = static_cast<float>(sum / divisor) * scale + term;
      // NaN has no place in an order.
      if (value == value) best.add({value, column});
      floor = best.floor();
    }
    return best.take();
  }

 private:
  int64_t add_followers(const SparseProduct& product, int32_t window, int32_t row) {
    const auto& [left, right, rows] = product;
    int64_t count = 0;
    for (int64_t at = left.offsets[row]; at < left.offsets[row + 1]; ++at) {
      const int64_t length = right.length(left.indices[at]);
      if (!(left.values[at] >= 0 && left.values[at] < static_cast<double>(length))) continue;
      const auto place = static_cast<int64_t>(left.values[at]);
      const int32_t* const from = right.indices.data() + right.offsets[left.indices[at]] + place;
      for (int64_t distance = 1; distance <= std::min<int64_t>(window, length - 1 - place); ++distance) {
        touched_[count] = from[distance];
        count += sums_[from[distance]] == 0;
        sums_[from[distance]] += 1 / static_cast<double>(distance);
      }
    }
    return count;
  }

  // Returns how many columns are to be looked at.
  template <bool kNotesColumns>
  int64_t add_up(const ThreadPool& pool, const SparseProduct& product, int32_t row) {
    const auto& [left, right, rows] = product;
    double* const sums = sums_.data();
    int32_t* const touched = touched_.data();
    const int32_t* const columns = right.indices.data();
    const float* const values = right.values ? right.values.data() : nullptr;
    const bool is_wide = kNotesColumns && right.columns > kCachedColumns;
    int64_t count = 0, work = 0;
    for (int64_t at = left.offsets[row]; at < left.offsets[row + 1]; ++at) {
      if (at + kAhead < left.entries()) prefetch(columns + right.offsets[left.indices[at + kAhead]]);
      const double scale = value_at(left, at);
      const int64_t begin = right.offsets[left.indices[at]], end = right.offsets[left.indices[at] + 1];
      for (int64_t entry = begin; is_wide && entry < std::min(end, begin + kFarAhead); ++entry)
        prefetch(sums + columns[entry]);
      for (int64_t entry = begin; entry < end; ++entry) {
        const int32_t column = columns[entry];
        if constexpr (kNotesColumns) {
          if (is_wide && entry + kFarAhead < end) prefetch(sums + columns[entry + kFarAhead]);
          touched[count] = column;
          count += sums[column] == 0;
        }
        sums[column] += values ? scale * values[entry] : scale;
      }
      if ((work += end - begin) < kWorkBetweenCancels) continue;
      pool.throw_if_cancelled();
      work = 0;
    }
    return kNotesColumns ? count : right.columns;
  }

  Array<double> sums_;
  Array<int32_t> touched_;
};

// Clearing a summer for each thread can cost more than a page of rows, so they stay with the right matrix.
struct IdleSummers {
  mutable std::vector<std::optional<RowSummer>> each;
};

}  // namespace

void top_products(ThreadPool& pool, const SparseProduct& product, const TopProducts& request,
                  std::span<int32_t> columns, std::span<float> values) {
  const auto width = static_cast<size_t>(product.right.columns), k = static_cast<size_t>(request.k);
  check_product(product, 0);
  require(columns.size() == product.rows.size() * k && values.size() == columns.size(),
          "The lists need k places for each row");
  require(!request.skip ||
              (request.skip->rows == product.left.rows && request.skip->columns == product.right.columns),
          "What is skipped must have the shape of the product");
  require(request.allowed.empty() || request.allowed.size() == width, "Each column needs a flag");
  require(
      request.norms.empty() || (request.norms.size() == width && product.left.rows == product.right.columns),
      "Cosines need a square product, and a norm for each row");
  require((request.scales.empty() || request.scales.size() == width) &&
              (request.terms.empty() || request.terms.size() == width),
          "Each column needs a factor, and a term");
  check_codes(request.leaders, 0, static_cast<int32_t>(request.terms.size()));
  require(request.window == 0 || product.left.values || product.left.entries() == 0, "A window needs places");

  // After a cancel they are not all zeros, and are not put back.
  auto& idle = product.right.derived<IdleSummers>([] { return IdleSummers{}; }).each;
  auto summers = std::exchange(idle, {});
  summers.resize(pool.size());
  pool.for_ranges(std::ssize(product.rows), 8, [&](int64_t begin, int64_t end, int thread) {
    RowSummer& summer = summers[thread] ? *summers[thread] : summers[thread].emplace(product.right.columns);
    Largest best(k);
    for (int64_t at = begin; at < end; ++at) {
      const std::span<Entry> kept = summer.entries_of(pool, product, request, product.rows[at], best);
      if (request.by_column)
        std::ranges::sort(kept, {}, &Entry::column);
      else
        std::ranges::sort(kept, is_larger);
      for (size_t place = 0; place < k; ++place) {
        columns[at * k + place] = place < kept.size() ? kept[place].column : -1;
        values[at * k + place] = place < kept.size() ? kept[place].value : 0;
      }
    }
  });
  idle = std::move(summers);
}

void product_entries(ThreadPool& pool, const SparseProduct& product, std::span<const int32_t> columns,
                     std::span<float> values) {
  const Csr &left = product.left, &right = product.right;
  check_product(product, -1);
  check_codes(columns, -1, right.columns);
  require(columns.size() == product.rows.size() && values.size() == columns.size(),
          "Each row needs a column and a place");
  pool.for_ranges(std::ssize(columns), 256, [&](int64_t begin, int64_t end, int) {
    for (int64_t pair = begin; pair < end; ++pair) {
      const int32_t row = product.rows[pair], column = columns[pair];
      double sum = 0;
      for (int64_t at = row < 0 ? 0 : left.offsets[row]; at < left.offsets[row + 1]; ++at) {
        const int32_t* first = right.indices.data() + right.offsets[left.indices[at]];
        const int32_t* last = first + right.length(left.indices[at]);
        const int32_t* found = std::lower_bound(first, last, column);
        if (found != last && *found == column)
          sum += value_at(left, at) * value_at(right, found - right.indices.data());
      }
      values[pair] = static_cast<float>(sum);
    }
  });
}

}  // namespace weft
