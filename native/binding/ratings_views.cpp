#include "binding/call.h"
#include "binding/pair_list.h"
#include "core/ops/als.h"
#include "core/views/error_groups.h"
#include "core/views/ratings_profile.h"
#include "core/views/ratings_split.h"

namespace weft::binding {
namespace {

uint8_t read_part(const Call& call, int least) {
  return static_cast<uint8_t>(call.integer("part", least, UINT8_MAX));
}

double read_share(const Call& call) {
  const double share = call.number("share");
  require(share >= 0 && share <= 1, "A share lies between 0 and 1");
  return share;
}

const Export export_deal_entries("dealEntries", [](Call& call) {
  const Csr& matrix = call.csr("matrix");
  const int32_t folds = call.index("folds", 1);
  const Deal request{call.choice<DealRule>("rule", kDealRuleNames),
                     read_part(call, 1),
                     read_share(call),
                     static_cast<uint64_t>(call.integer("seed", 0, kMaxCount)),
                     call.index("fold", 0, folds - 1),
                     folds};
  deal_entries(call.host().pool(), matrix, request, call.array<uint8_t>("parts", matrix.entries()));
  return call.undefined();
});

const Export export_cut_rows("cutRows", [](Call& call) {
  const PairList pairs = read_pairs(call);
  cut_rows(call.host().pool(), pairs, call.choice<CutRule>("rule", kCutRuleNames), read_share(call),
           read_part(call, 1), call.array<uint8_t>("parts", pairs.from.size()));
  return call.undefined();
});

const Export export_columns_of_row("columnsOfRow", [](Call& call) {
  return call.wrap(columns_of_row(call.host().pool(), read_ends(call), call.index("row")));
});

const Export export_select_part("selectPart", [](Call& call) {
  const Csr& matrix = call.csr("matrix");
  return wrap_csr(call.env(),
                  select_part(call.host().pool(), matrix,
                              call.array<const uint8_t>("parts", matrix.entries()), read_part(call, 0)));
});

const Export export_select_positive("selectPositive", [](Call& call) {
  return wrap_csr(call.env(), select_positive(call.host().pool(), call.csr("matrix")));
});

const Export export_flag_shared("flagShared", [](Call& call) {
  const Csr& matrix = call.csr("matrix");
  const Translation translation{call.optional_array<const int32_t>("rowMap", matrix.rows),
                                call.optional_array<const int32_t>("columnMap", matrix.columns)};
  return call.number_value(
      static_cast<double>(flag_shared(call.host().pool(), matrix, call.csr("other"), translation,
                                      call.array<uint8_t>("flags", matrix.entries()))));
});

const Export export_profile("profileRatings", [](Call& call) {
  const RatingsProfile profile = profile_ratings(call.host().pool(), call.csr("matrix"));
  Napi::Object result = Napi::Object::New(call.env());
  result["rowCounts"] = call.wrap(profile.row_counts);
  result["columnCounts"] = call.wrap(profile.column_counts);
  result["sum"] = profile.sum;
  result["squares"] = profile.squares;
  result["least"] = double{profile.least};
  result["most"] = double{profile.most};
  return result;
});

const Export export_error_groups("addErrorGroups", [](Call& call) {
  const ErrorPage page{call.csr("ratings"),
                       call.integer("first", 0, kMaxCount),
                       call.chunk<float>("predicted"),
                       call.array<const int32_t>("userCounts"),
                       call.array<const int32_t>("itemCounts"),
                       call.chunk<double>("edges")};
  return call.number_value(
      static_cast<double>(add_error_groups(call.host().pool(), page, call.chunk<double>("table"))));
});

const Export export_user_errors("addUserErrors", [](Call& call) {
  add_user_errors(call.host().pool(), call.csr("ratings"), call.integer("first", 0, kMaxCount),
                  call.chunk<float>("predicted"), call.chunk<double>("squared"),
                  call.chunk<double>("absolute"));
  return call.undefined();
});

const Export export_confidence("confidenceWeights", [](Call& call) {
  return wrap_csr(call.env(), confidence_weights(call.host().pool(), call.csr("matrix"), call.number("alpha"),
                                                 call.flag("logarithmic")));
});

const Export export_strength("leadingStrength", [](Call& call) {
  const Csr& matrix = call.csr("matrix");
  return call.number_value(
      leading_strength(call.host().pool(), matrix, call.array<const int32_t>("counts", matrix.columns)));
});

const Export export_random_factors("randomFactors", [](Call& call) {
  return call.wrap(random_factors(
      call.host().pool(), call.array<const int32_t>("counts"), call.index("factors", 0, kMaxFactors),
      static_cast<float>(call.number("scale")), call.integer("seed", 0, kMaxCount)));
});

}  // namespace
}  // namespace weft::binding
