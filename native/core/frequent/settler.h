// Searches in rounds of rising patience until every pattern of a batch is settled. A GPU takes the rounds
// that have many searches. One of its threads is far slower than one of the host's, so the host ends the few
// long ones.
#pragma once

#include <functional>

#include "core/context.h"
#include "core/frequent/batch.h"

namespace weft::frequent {

struct Card {
  // How many searches it runs at once.
  int64_t seekers;
  // The round's arrays are the card's. It may leave any search undone.
  std::function<void(const Round&)> run;
};

class Settler {
 public:
  // `card` may be null. `on_pause` is called often, on this thread.
  Settler(Context& context, const Card* card, const Csr& rows, bool in_small_steps,
          std::function<void()> on_pause)
      : context_(context),
        card_(card),
        rows_(rows),
        in_small_steps_(in_small_steps),
        on_pause_(std::move(on_pause)) {}

  // Unless it `is_inherited`, the bitmaps of the batch may be left behind its counts.
  void settle(Batch& batch, bool is_inherited);

 private:
  struct Choice;
  class Copy;
  void run_on_host(const Batch& batch, const Choice& choice, Round round) const;
  bool suits_card(const Choice& choice, int64_t patience) const;
  bool has_room(const Batch& batch);

  Context& context_;
  const Card* card_;
  const Csr& rows_;
  bool in_small_steps_;
  std::function<void()> on_pause_;
  // The rows on the card, from the first batch that is worth it.
  Array<const int64_t> offsets_;
  Array<const int32_t> indices_;
};

}  // namespace weft::frequent
