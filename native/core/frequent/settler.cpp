#include "core/frequent/settler.h"

#include <algorithm>
#include <optional>

namespace weft::frequent {
namespace {

constexpr int64_t kFirstPatience = 512, kMostPatienceOnCard = 1 << 15;
constexpr int64_t kMostPatience = int64_t{1} << 60, kStepsBetweenPauses = 1 << 20;

// For each thread of the host. Fewer take it less time than a round on the card.
constexpr int64_t kLeastSearchesOnCard = 1000;
constexpr int64_t kStepsOfCardTask = 2048, kTasksOfCardSeeker = 4, kTasksOfThread = 64;

enum class Stage { leading, all };

}  // namespace

// The parts for one round.
struct Settler::Choice {
  std::vector<int32_t> parts;
  int64_t open = 0, most_open = 1;

  // The part that leads is the likeliest to lower the ceiling, which spares the others work.
  Choice(const Batch& batch, Stage stage) {
    for (int64_t pattern = 0; pattern < batch.size(); ++pattern) {
      int32_t leader = -1;
      for (int32_t part = batch.first_parts[pattern]; part < batch.first_parts[pattern + 1]; ++part) {
        if (!batch.ledger.wants(part)) continue;
        if (stage == Stage::all)
          add(batch, part);
        else if (leader < 0 || outlook(batch.tallies[part]) < outlook(batch.tallies[leader]))
          leader = part;
      }
      if (leader >= 0) add(batch, leader);
    }
  }

 private:
  static int64_t outlook(Tally tally) { return int64_t{tally.unrefuted} + tally.confirmed; }

  void add(const Batch& batch, int32_t part) {
    const int64_t count = batch.tallies[part].unrefuted - batch.tallies[part].confirmed;
    if (count == 0) return;
    parts.push_back(part);
    open += count;
    most_open = std::max(most_open, count);
  }
};

// A batch on the card. The host's counts follow each round, and its bitmaps are behind until `bring_back`.
class Settler::Copy {
 public:
  Copy(const Settler& settler, Batch& batch)
      : context_(settler.context_), card_(*settler.card_), batch_(batch), ledger_(batch.ledger) {
    ledger_.graph.offsets = settler.offsets_.data();
    ledger_.graph.indices = settler.indices_.data();
    ledger_.parts = send(batch.parts);
    ledger_.levels = send(batch.levels);
    ledger_.ties = send(batch.ties);
    ledger_.refuted = send(batch.refuted);
    ledger_.confirmed = send(batch.confirmed);
    ledger_.tallies = send(batch.tallies);
    ledger_.ceilings = send(batch.ceilings);
  }

  void run(const Choice& choice, Round round) {
    const Array<int32_t> parts = context_.upload(choice.parts.data(), round.part_count);
    round.ledger = ledger_;
    round.parts = parts.data();
    const int64_t searches = std::max<int64_t>(kStepsOfCardTask / round.patience, 1);
    const int64_t to_fill_card = divide_up(kTasksOfCardSeeker * card_.seekers, round.part_count);
    round.slices =
        std::max(divide_up(choice.most_open, searches), std::min(to_fill_card, 2 * choice.most_open));
    card_.run(round);
    fetch(batch_.tallies, ledger_.tallies);
    fetch(batch_.ceilings, ledger_.ceilings);
  }

  void bring_back() {
    fetch(batch_.refuted, ledger_.refuted);
    fetch(batch_.confirmed, ledger_.confirmed);
  }

 private:
  template <class T>
  T* send(const Array<T>& host) {
    return static_cast<T*>(held_.emplace_back(context_.upload(host.data(), host.size()).memory()).get());
  }
  template <class T>
  void fetch(const Array<T>& host, const T* source) {
    context_.download_bytes(host.data(), source, host.bytes());
  }

  Context& context_;
  const Card& card_;
  Batch& batch_;
  Ledger ledger_;
  std::vector<Memory> held_;
};

void Settler::run_on_host(const Batch& batch, const Choice& choice, Round round) const {
  ThreadPool& pool = context_.pool();
  const int64_t threads = pool.size(), wanted_tasks = threads == 1 ? 1 : kTasksOfThread * threads;
  round.ledger = batch.ledger;
  round.parts = choice.parts.data();
  round.slices = std::min(divide_up(wanted_tasks, round.part_count), choice.most_open);
  const int64_t length = divide_up(round.tasks(), wanted_tasks),
                runs_each = divide_up(round.tasks(), length * threads);
  int64_t unreported = 0;
  pool.for_ranges(runs_each * threads, 1, [&](int64_t turn, int64_t, int thread) {
    Seeker seeker{};
    int64_t counted = 0;
    const auto pause = [&] {
      pool.throw_if_cancelled();
      if (thread == 0 && (unreported += seeker.steps() - counted) >= kStepsBetweenPauses) {
        unreported = 0;
        on_pause_();
      }
      counted = seeker.steps();
    };
    // Runs of tasks that are taken together lie far apart, or their threads would fight over the counts.
    const int64_t first = (turn % threads * runs_each + turn / threads) * length;
    for (int64_t task = first; task < std::min(first + length, round.tasks()); ++task)
      for (seeker.take(round, task); seeker.advance(round);)
        if (seeker.steps() - counted >= kStepsBetweenPauses) pause();
    pause();
  });
}

bool Settler::suits_card(const Choice& choice, int64_t patience) const {
  const int64_t least = in_small_steps_ ? 0 : kLeastSearchesOnCard * context_.pool().size();
  return card_ && patience <= kMostPatienceOnCard && choice.open >= least;
}

bool Settler::has_room(const Batch& batch) {
  const size_t graph = offsets_ ? 0 : rows_.offsets.bytes() + rows_.indices.bytes();
  const size_t bytes = graph + 2 * (batch.parts.bytes() + batch.levels.bytes() + batch.refuted.bytes());
  if (static_cast<int64_t>(bytes) + 1024 > context_.spare_bytes()) return false;
  if (!offsets_) {
    offsets_ = context_.share(rows_.offsets);
    indices_ = context_.share(rows_.indices);
  }
  return true;
}

void Settler::settle(Batch& batch, bool is_inherited) {
  std::optional<Copy> copy;
  const auto run = [&](Stage stage, int64_t patience) {
    const Choice choice(batch, stage);
    if (choice.parts.empty()) return false;
    const Round round{{}, nullptr, std::ssize(choice.parts), 0, patience};
    if (suits_card(choice, patience) && (copy || has_room(batch))) {
      if (!copy) copy.emplace(*this, batch);
      copy->run(choice, round);
    } else {
      if (copy) copy->bring_back();
      copy.reset();
      run_on_host(batch, choice, round);
    }
    on_pause_();
    return true;
  };
  for (int64_t patience = in_small_steps_ ? 4 : kFirstPatience; run(Stage::leading, patience);) {
    run(Stage::all, patience);
    patience = std::min(patience, kMostPatience / 8) * 8;
  }
  if (is_inherited && copy) copy->bring_back();
}

}  // namespace weft::frequent
