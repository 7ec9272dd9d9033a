// The dictionaries do not change while blocks are sifted. A block numbers the texts that they lack by itself,
// so the only serial work is one insertion for each text that is new to a block.
#include "core/text/sieve.h"

#include <algorithm>
#include <numeric>

#include "core/portable.h"

namespace weft::text {
namespace {

constexpr int kIds = 2, kLastRows = 2;

// Turns a block's own code into one below the −1 of an empty cell, and back.
int32_t flipped(int32_t code) { return -2 - code; }

// The texts of a block that one dictionary lacks.
struct NewTexts {
  Dictionary own;
  // Those that rows of data have, in the order in which they first appear.
  std::vector<int32_t> order;
  std::vector<int32_t> spans;
  // By their own codes.
  std::vector<int32_t> final_codes;
};

// Rows of text, with the same way to their columns as a `ChunkReader` has.
struct SplitColumns {
  Cells firsts;

  Cells cells(int32_t column) const { return firsts.beside(column); }
  void read_numbers(int32_t column, const NumberStyle& style, std::span<double> numbers) const {
    read_plain_numbers(cells(column), style, numbers);
  }
  void read_dates(int32_t column, char leader, std::span<double> seconds) const {
    read_plain_dates(cells(column), leader, seconds);
  }
};

}  // namespace

// Every row has a place in the block's columns, which an odd one is given back or loses in `settle`.
class alignas(64) Sieve::Block {
 public:
  Extent extent;
  OwnedRows odd;
  // What the blocks before it hold.
  int32_t lines_before = 0, odd_before = 0, rows_before = 0;
  // Its own rows alone.
  Joined joined;

  Block(const SieveRules& rules, std::vector<IntegerCodes>& integer_codes)
      : rules_(rules), integer_codes_(integer_codes), codes_(rules.coded.size()), new_(rules.coded.size()) {}

  int32_t rows() const { return rows_; }

  void sift(BlockReader& reader, const Stretch& stretch, bool seeks, const Habits& habits) {
    clear();
    reader.read(stretch, extent, seeks, [&](std::span<const char> text, const Rows& rows, int32_t count) {
      add(SplitColumns{{text, rows.spans, rows.first_cells.first(count)}}, rows.flags.first(count), habits,
          [&](int32_t row) {
            const int32_t first = rows.first_cells[row], cells = rows.first_cells[row + 1] - first;
            odd.add(text.data(), rows.spans.subspan(2 * first, 2 * cells), rows.lines[row], rows.flags[row]);
          });
      std::copy_n(rows.lines.data(), count, lines_.data() + rows_ - count);
    });
  }

  // A blank row needs no flag to be odd, since it has no ids.
  void sift(ChunkReader& reader, const TypedChunk& chunk, const Habits& habits) {
    clear();
    reader.turn_to(chunk);
    extent = {.end = chunk.bytes(), .lines = chunk.rows};
    add(reader, std::vector<uint8_t>(chunk.rows), habits, [&](int32_t row) { odd.add(chunk, row); });
    std::iota(lines_.begin(), lines_.begin() + rows_, 0);
  }

  void settle(const KeptRows& kept) {
    size_t next = std::lower_bound(kept.rows.begin(), kept.rows.end(), odd_before) - kept.rows.begin();
    int32_t lost = 0;
    for (size_t at = 0; at < odd_places_.size(); ++at) {
      const int32_t place = odd_places_[at], end = at + 1 < odd_places_.size() ? odd_places_[at + 1] : rows_;
      const bool is_kept =
          next < kept.rows.size() && kept.rows[next] == odd_before + static_cast<int32_t>(at);
      if (is_kept) {
        for (size_t coded = 0; coded < codes_.size(); ++coded)
          code(coded, kept.cells.part(next, 1).beside(rules_.coded[coded].column),
               {&codes_[coded][place], 1});
        if (rules_.value) values_[place] = kept.values[next];
        if (rules_.time) times_[place] = kept.times[next];
        ++next;
      }
      lost += !is_kept;
      if (lost == 0) continue;
      each_column([&, first = place + !is_kept](auto& column) {
        std::copy(column.begin() + first, column.begin() + end, column.begin() + (first - lost));
      });
    }
    rows_ -= lost;
    for (size_t coded = 0; coded < new_.size(); ++coded) {
      if (new_[coded]) order_new_texts(coded);
    }
  }

  int64_t new_texts(size_t coded) const { return new_[coded] ? std::ssize(new_[coded]->order) : 0; }

  void number_new_texts(size_t coded) {
    if (!new_[coded]) return;
    auto& [own, order, spans, final_codes] = *new_[coded];
    const Array<const uint8_t> bytes = own.bytes();
    std::vector<int32_t> codes(order.size());
    rules_.coded[coded].dictionary->encode(
        {{reinterpret_cast<const char*>(bytes.data()), bytes.bytes()}, spans, order}, codes);
    for (size_t at = 0; at < order.size(); ++at) final_codes[order[at]] = codes[at];
  }

  void write(const JoinedColumns& columns) {
    joined = {};
    for (size_t coded = 0; coded < codes_.size(); ++coded) {
      const std::span<const int32_t> codes = std::span(codes_[coded]).first(rows_);
      int32_t* const target = columns.codes[coded].data() + rows_before;
      if (const auto& texts = new_[owner(coded)])
        std::ranges::transform(codes, target, [&](int32_t code) {
          return code < -1 ? texts->final_codes[flipped(code)] : code;
        });
      else
        std::ranges::copy(codes, target);
    }
    if (rules_.value) write_values(columns);
    if (rules_.time) {
      double latest = joined.latest;
      for (int32_t row = 0; row < rows_; ++row) {
        if (std::abs(times_[row]) > latest) [[unlikely]]
          latest = std::abs(times_[row]);
      }
      joined.latest = latest;
      std::copy_n(times_.data(), rows_, columns.times.data() + rows_before);
    }
    const bool is_one_run = rows_ > 0 && lines_[rows_ - 1] - lines_[0] == rows_ - 1;
    for (int32_t first = 0, end; first < rows_; first = end) {
      for (end = is_one_run ? rows_ : first + 1; end < rows_ && lines_[end] == lines_[end - 1] + 1;) ++end;
      joined.runs.insert(joined.runs.end(), {lines_before + lines_[first], end - first});
    }
  }

 private:
  void clear() {
    rows_ = 0;
    odd = {};
    odd_places_.clear();
    for (auto& texts : new_) texts.reset();
  }

  // The first coded column that has the same dictionary.
  size_t owner(size_t coded) const {
    return rules_.coded[coded].dictionary == rules_.coded[0].dictionary ? 0 : coded;
  }

  template <class Visit>
  void each_column(Visit&& visit) {
    for (auto& codes : codes_) visit(codes);
    if (rules_.value) visit(values_);
    if (rules_.time) visit(times_);
    visit(lines_);
  }

  void code(size_t coded, const Cells& cells, std::span<int32_t> codes) {
    rules_.coded[coded].dictionary->find(cells, codes);
    for (auto at = codes.begin(); (at = std::find(at, codes.end(), -1)) != codes.end();) {
      const std::span<int32_t> unknown(at,
                                       std::find_if(at, codes.end(), [](int32_t code) { return code >= 0; }));
      auto& texts = new_[owner(coded)];
      if (!texts) texts = std::make_unique<NewTexts>();
      texts->own.encode(cells.part(at - codes.begin(), unknown.size()), unknown);
      for (int32_t& code : unknown) code = flipped(code);
      at += unknown.size();
    }
  }

  // This and the next three mark the rows that turn out to be odd.
  void code_plain(size_t coded, const Cells& cells, std::span<int32_t> codes, uint8_t* is_odd) {
    const size_t count = cells.size();
    code(coded, cells, codes);
    if (coded < kIds) {
      for (size_t row = 0; row < count; ++row) is_odd[row] |= codes[row] == -1;
    }
    // An export's guard, which the caller takes off.
    if (cells.may_hold('\'')) {
      for (size_t row = 0; row < count; ++row) is_odd[row] |= cells[row].starts_with('\'');
    }
    const std::string_view header = rules_.header_id;
    if (coded == 0 && !header.empty() && cells.may_hold(header[0])) {
      for (size_t row = 0; row < count; ++row) is_odd[row] |= cells[row] == header;
    }
  }

  void code_column(const SplitColumns& columns, size_t coded, std::span<int32_t> codes, uint8_t* is_odd) {
    code_plain(coded, columns.cells(rules_.coded[coded].column), codes, is_odd);
  }

  void code_column(ChunkReader& reader, size_t coded, std::span<int32_t> codes, uint8_t* is_odd) {
    const int32_t at = rules_.coded[coded].column;
    const TypedColumn& column = reader.column(at);
    if (coded >= kIds || !IntegerCodes::suits(column))
      return code_plain(coded, reader.cells(at), codes, is_odd);
    IntegerCodes& known = integer_codes_[coded];
    const std::vector<int32_t> rows = known.recall(column, codes);
    std::vector<int32_t> found(rows.size());
    std::vector<uint8_t> is_found_odd(rows.size());
    code_plain(coded, reader.cells(at, rows), found, is_found_odd.data());
    for (size_t miss = 0; miss < rows.size(); ++miss) {
      codes[rows[miss]] = found[miss];
      is_odd[rows[miss]] |= is_found_odd[miss];
      if (found[miss] >= 0 && !is_found_odd[miss]) known.learn(column, rows[miss], found[miss]);
    }
  }

  template <class Columns>
  void parse(Columns& columns, size_t count, const Habits& habits, uint8_t* is_odd) {
    for (size_t coded = 0; coded < codes_.size(); ++coded)
      code_column(columns, coded, std::span(codes_[coded]).subspan(rows_, count), is_odd);
    if (rules_.value) {
      const std::span<double> values = std::span(values_).subspan(rows_, count);
      columns.read_numbers(*rules_.value, habits.numbers, values);
      const double unrated = rules_.unrated;
      for (size_t row = 0; row < count; ++row)
        is_odd[row] |= std::isnan(values[row]) | (values[row] == unrated);
    }
    if (!rules_.time) return;
    const std::span<double> times = std::span(times_).subspan(rows_, count);
    if (rules_.scale)
      columns.read_numbers(*rules_.time, habits.numbers, times);
    else
      columns.read_dates(*rules_.time, habits.date_leader, times);
    if (rules_.clock) add_plain_clocks(columns.cells(*rules_.clock), times);
    const auto [least, below, per_second] = rules_.scale.value_or(TimeScale{0, HUGE_VAL, 1});
    for (size_t row = 0; row < count; ++row)
      is_odd[row] |= !((std::abs(times[row]) >= least) & (std::abs(times[row]) < below));
    if (per_second != 1) {
      for (double& time : times) time /= per_second;
    }
  }

  // Leaves their lines to be set. `hand_over` puts a row among the odd ones.
  template <class Columns, class HandOver>
  void add(Columns&& columns, std::span<const uint8_t> row_flags, const Habits& habits,
           HandOver&& hand_over) {
    const auto count = static_cast<int32_t>(row_flags.size());
    each_column([&](auto& column) { column.resize(std::max<size_t>(column.size(), rows_ + count)); });
    std::vector<uint8_t> is_odd(count);
    std::ranges::transform(row_flags, is_odd.begin(),
                           [all = habits.all_odd](uint8_t flags) { return all | (flags != 0); });
    if (!habits.all_odd) parse(columns, count, habits, is_odd.data());
    for (int32_t row = count - 1, left = kLastRows; row >= 0 && left > 0; --row)
      left -= !std::exchange(is_odd[row], 1);
    const std::string_view marks(reinterpret_cast<const char*>(is_odd.data()), count);
    for (size_t row = marks.find('\1'); row < marks.size(); row = marks.find('\1', row + 1)) {
      hand_over(static_cast<int32_t>(row));
      odd_places_.push_back(rows_ + static_cast<int32_t>(row));
    }
    rows_ += count;
  }

  void order_new_texts(size_t coded) {
    auto& [own, order, spans, final_codes] = *new_[coded];
    const Array<const int64_t> offsets = own.offsets();
    spans.resize(2 * own.size());
    for (size_t at = 0; at < spans.size(); ++at) spans[at] = static_cast<int32_t>(offsets[(at + 1) / 2]);
    final_codes.assign(own.size(), -1);
    const size_t end = coded == 0 && owner(1) == 0 ? kIds : coded + 1;
    for (int32_t row = 0; row < rows_ && std::ssize(order) < own.size(); ++row) {
      for (size_t side = coded; side < end; ++side) {
        const int32_t code = flipped(codes_[side][row]);
        if (code >= 0 && std::exchange(final_codes[code], 0) < 0) order.push_back(code);
      }
    }
  }

  void write_values(const JoinedColumns& columns) {
    const std::span<const double> values = std::span(values_).first(rows_);
    std::ranges::copy(values, columns.values.data() + rows_before);
    std::ranges::transform(values, columns.rounded.data() + rows_before,
                           [](double value) { return static_cast<float>(value); });
    // Ratings take few values, and one that was seen before changes nothing.
    constexpr int kSeenBits = 8;
    double seen[1 << kSeenBits], lowest[2] = {HUGE_VAL, HUGE_VAL}, highest[2] = {HUGE_VAL, HUGE_VAL};
    std::ranges::fill(seen, HUGE_VAL);
    const auto keep_least = [](double(&least)[2], double value) {
      if (value >= least[1] || value == least[0]) return;
      least[1] = std::max(value, least[0]);
      least[0] = std::min(value, least[0]);
    };
    for (const double value : values) {
      if (std::exchange(seen[std::bit_cast<uint64_t>(value) >> 48 & ((1 << kSeenBits) - 1)], value) == value)
        continue;
      keep_least(lowest, value);
      keep_least(highest, -value);
      joined.in_eighths &= std::abs(value) < 1e6 && static_cast<int32_t>(8 * value) == 8 * value;
    }
    for (const double value : {lowest[0], lowest[1], -highest[0], -highest[1]}) {
      if (std::isfinite(value)) joined.extremes.push_back(value);
    }
  }

  const SieveRules& rules_;
  std::vector<IntegerCodes>& integer_codes_;
  int32_t rows_ = 0;
  std::vector<std::vector<int32_t>> codes_;
  std::vector<double> values_, times_;
  std::vector<int32_t> lines_, odd_places_;
  std::vector<std::unique_ptr<NewTexts>> new_;
};

Sieve::Sieve(SieveRules rules) : rules_(std::move(rules)) {
  const auto& coded = rules_.coded;
  require(coded.size() >= kIds, "A row needs two ids");
  int32_t last = std::max({rules_.value.value_or(0), rules_.time.value_or(0), rules_.clock.value_or(0)});
  for (size_t at = 0; at < coded.size(); ++at) {
    last = std::max(last, coded[at].column);
    for (size_t earlier = 0; at >= kIds && earlier < at; ++earlier)
      require(coded[at].dictionary != coded[earlier].dictionary,
              "An attribute needs a dictionary of its own");
  }
  require(last < rules_.width, "The table has no such column");
}

Sieve::~Sieve() = default;

void Sieve::begin(int64_t blocks) {
  sifted_blocks_ = sifted_rows_ = 0;
  while (std::ssize(blocks_) < blocks) blocks_.emplace_back(rules_, integer_codes_);
}

Sifted Sieve::gather(int64_t blocks) {
  Sifted sifted;
  for (Block& block : std::span(blocks_).first(blocks)) {
    sifted.is_faulty = block.extent.is_faulty;
    if (sifted.is_faulty) return sifted;
    const OwnedRows odd = std::exchange(block.odd, {});
    block.lines_before = sifted.lines;
    block.odd_before = static_cast<int32_t>(sifted.odd.flags.size());
    for (size_t row = 0; row < odd.flags.size(); ++row) {
      sifted.odd.add(
          odd.bytes.data(),
          std::span(odd.spans).first(2 * odd.first_cells[row + 1]).subspan(2 * odd.first_cells[row]),
          sifted.lines + odd.lines[row], odd.flags[row]);
    }
    sifted.rows += block.rows();
    sifted.lines += block.extent.lines;
    sifted.bytes += block.extent.end - block.extent.begin;
  }
  sifted_blocks_ = blocks;
  sifted_rows_ = sifted.rows;
  return sifted;
}

Sifted Sieve::sift(ThreadPool& pool, const Stretch& stretch, int32_t blocks, const Habits& habits) {
  int64_t count =
      std::min<int64_t>(blocks, divide_up<int64_t>(stretch.size - stretch.begin, rules_.block_bytes));
  begin(count);
  while (std::ssize(readers_) < pool.size())
    readers_.emplace_back(Dialect{rules_.separator, rules_.quotes, rules_.width}, rules_.line_bytes,
                          rules_.line_cells);
  pool.for_ranges(count, 1, [&](int64_t at, int64_t, int thread) {
    const int64_t begin = stretch.begin + at * rules_.block_bytes;
    blocks_[at].extent = {begin, std::min(begin + rules_.block_bytes, stretch.size)};
    blocks_[at].sift(readers_[thread], stretch, at > 0, habits);
  });

  // A block that did not begin where the one before it ends is sifted again. The first such is then right,
  // and so are nearly all the others, since a wrong start seldom changes the end.
  for (std::vector<Block*> misplaced;; misplaced.clear()) {
    for (int64_t at = 1; at < count; ++at) {
      const Extent& before = blocks_[at - 1].extent;
      if (before.is_faulty || before.end < before.until) {
        if (misplaced.empty()) count = at;
      } else if (std::exchange(blocks_[at].extent.begin, before.end) != before.end) {
        misplaced.push_back(&blocks_[at]);
      }
    }
    if (misplaced.empty()) break;
    pool.for_ranges(std::ssize(misplaced), 1, [&](int64_t at, int64_t, int thread) {
      misplaced[at]->sift(readers_[thread], stretch, false, habits);
    });
  }

  return gather(count);
}

Sifted Sieve::sift(ThreadPool& pool, std::span<const TypedChunk> chunks, const Habits& habits) {
  begin(std::ssize(chunks));
  chunk_readers_.resize(pool.size());
  integer_codes_.resize(kIds);
  pool.for_ranges(std::ssize(chunks), 1, [&](int64_t at, int64_t, int thread) {
    require(std::ssize(chunks[at].columns) == rules_.width, "A chunk has other columns than its table");
    blocks_[at].sift(chunk_readers_[thread], chunks[at], habits);
  });
  return gather(std::ssize(chunks));
}

Joined Sieve::join(ThreadPool& pool, const KeptRows& kept, const JoinedColumns& columns) {
  const auto has_room = [&](auto column) { return std::ssize(column) >= sifted_rows_; };
  const size_t count = kept.rows.size();
  require(columns.codes.size() == rules_.coded.size() && std::ranges::all_of(columns.codes, has_room) &&
              (!rules_.value ||
               (has_room(columns.values) && has_room(columns.rounded) && kept.values.size() == count)) &&
              (!rules_.time || (has_room(columns.times) && kept.times.size() == count)) &&
              kept.cells.size() == count,
          "A column is too short for its rows");
  for (const CodedColumn& coded : rules_.coded) kept.cells.beside(coded.column).checked();

  const std::span<Block> blocks = std::span(blocks_).first(std::exchange(sifted_blocks_, 0));
  pool.for_ranges(std::ssize(blocks), 1, [&](int64_t at, int64_t, int) { blocks[at].settle(kept); });
  for (size_t coded = 0; coded < rules_.coded.size(); ++coded) {
    int64_t texts = 0;
    for (const Block& block : blocks) texts += block.new_texts(coded);
    rules_.coded[coded].dictionary->make_room(pool, texts);
  }
  pool.for_ranges(std::ssize(rules_.coded), 1, [&](int64_t coded, int64_t, int) {
    for (Block& block : blocks) block.number_new_texts(coded);
  });
  Joined all;
  for (Block& block : blocks) block.rows_before = std::exchange(all.rows, all.rows + block.rows());
  pool.for_ranges(std::ssize(blocks), 1, [&](int64_t at, int64_t, int) { blocks[at].write(columns); });
  for (const Block& block : blocks) {
    const Joined& own = block.joined;
    all.runs.insert(all.runs.end(), own.runs.begin(), own.runs.end());
    all.extremes.insert(all.extremes.end(), own.extremes.begin(), own.extremes.end());
    all.latest = std::max(all.latest, own.latest);
    all.in_eighths &= own.in_eighths;
  }
  return all;
}

}  // namespace weft::text
