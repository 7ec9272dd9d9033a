// The operations of a factor model. electron/common/backend/als-ops.ts says what each one means.
#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

#include "core/context.h"
#include "core/csr.h"

namespace weft {

inline constexpr int kMaxFactors = 512;

// One side of a model: rows × factors, and a bias a row unless `biases` is null.
template <class T>
struct Side {
  T* factors;
  T* biases;
};

// A row's system is (gram + Σ weight·y·yᵀ + ridge·I) x = Σ target·y, over its entries. With biases, y has
// one more coordinate, which is 1, and x's is the row's bias.
struct Objective {
  // YᵀY, factors × factors, for implicit feedback; null for ratings.
  const float* gram;
  float mean;
  float ridge_per_row;
  float ridge_per_entry;
  float ridge_exponent;
  // Negative when the bias shares the factors' ridge.
  float bias_ridge;

  WEFT_SHARED bool implicit() const { return gram != nullptr; }
  WEFT_SHARED float weight(float value) const { return implicit() ? value : 1.f; }
  WEFT_SHARED float target(float value, float bias) const {
    return implicit() ? 1.f + value : value - mean - bias;
  }
  WEFT_SHARED float ridge(int64_t entries) const {
    const auto count = static_cast<float>(entries);
    return ridge_per_row +
           ridge_per_entry * (ridge_exponent == 1 ? count : exp2f(ridge_exponent * log2f(fmaxf(count, 1))));
  }
};

enum class Solver { cg, exact };
inline constexpr std::string_view kSolverNames[] = {"cg", "exact"};

// Conjugate gradient scales its first residual to an absolute sum of 1, and stops when the sum of squares
// falls to this: the rest is rounding.
inline constexpr float kResidualFloor = 1e-14f;
inline constexpr float kSmallestResidual = 1e-30f;
// Cholesky sets an unknown to 0 when its pivot falls to this share of its diagonal entry.
inline constexpr float kPivotFloor = 2e-6f;
// The exact solver's ridge is at least this share of a diagonal entry. A smaller one is lost in the matrix's
// rounding, which would then decide a singular row's solution.
inline constexpr float kLeastRidge = 4e-6f;

struct SolveRows {
  CsrView matrix;
  int32_t begin, end;
  int factors;
  Side<const float> fixed;
  Side<float> solved;
  Objective objective;
  Solver solver;
  int cg_steps;
  bool allow_float16;

  WEFT_SHARED int unknowns() const { return factors + (solved.biases != nullptr); }
  WEFT_SHARED float ridge_of(int at, float row_ridge) const {
    return at == factors && objective.bias_ridge >= 0 ? objective.bias_ridge : row_ridge;
  }
  WEFT_SHARED float with_ridge(float diagonal, int at, float row_ridge) const {
    const float ridge = ridge_of(at, row_ridge), least = solver == Solver::exact ? kLeastRidge * diagonal : 0;
    return diagonal + (ridge < least ? least : ridge);
  }
  WEFT_SHARED float& unknown(int64_t row, int at) const {
    return at < factors ? solved.factors[row * factors + at] : solved.biases[row];
  }
};

enum class Precision { float16, float32 };

Precision solve_rows(cpu::Context& context, const Csr& matrix, const SolveRows& problem);
Precision solve_rows(cuda::Context& context, const Csr& matrix, const SolveRows& problem);

struct Gram {
  const float* table;
  int64_t rows;
  int factors;
  float* result;
};

void gram(cpu::Context& context, const Gram& product);
void gram(cuda::Context& context, const Gram& product);

struct Model {
  int factors;
  int32_t user_count, item_count;
  Side<const float> users, items;
  float mean;
};

struct ErrorSums {
  double squared = 0, absolute = 0;

  WEFT_SHARED void operator+=(const ErrorSums& other) {
    squared += other.squared;
    absolute += other.absolute;
  }
};

struct PredictionErrors {
  CsrView matrix;
  Model model;
  // From the matrix's rows and columns to the model's, where anything out of range is unknown. Null: the
  // same.
  const int32_t* user_map;
  const int32_t* item_map;
  bool implicit;
  // One for each entry, or null.
  float* predictions;

  WEFT_SHARED static int32_t lookup(const int32_t* map, int32_t index, int32_t count) {
    const int32_t mapped = map ? map[index] : index;
    return mapped >= 0 && mapped < count ? mapped : -1;
  }
  WEFT_SHARED int32_t user(int32_t row) const { return lookup(user_map, row, model.user_count); }
  WEFT_SHARED int32_t item(int64_t entry) const {
    return lookup(item_map, matrix.indices[entry], model.item_count);
  }

  // `product` is x·y, which is ignored unless both are known.
  WEFT_SHARED void score(int64_t entry, int32_t user, int32_t item, float product, ErrorSums& sums) const {
    double prediction = user >= 0 && item >= 0 ? product : model.users.biases ? 0.f : model.mean;
    if (model.users.biases) {
      prediction += double{model.mean} + (user >= 0 ? model.users.biases[user] : 0.f) +
                    (item >= 0 ? model.items.biases[item] : 0.f);
    }
    if (predictions) predictions[entry] = static_cast<float>(prediction);
    if (!matrix.values) return;
    const double value = matrix.values[entry], error = (implicit ? 1 : value) - prediction;
    sums.squared += implicit ? (1 + value) * error * error - prediction * prediction : error * error;
    sums.absolute += error < 0 ? -error : error;
  }
};

ErrorSums prediction_errors(cpu::Context& context, const PredictionErrors& request);
ErrorSums prediction_errors(cuda::Context& context, const PredictionErrors& request);

struct TopItems {
  Model model;
  // Whose lists to make.
  const int32_t* users;
  int32_t count;
  int k;
  // Its row r lists, in ascending order, the items that user r may not be given. `offsets` may be null.
  CsrView skip;
  // One flag an item, or null.
  const uint8_t* allowed;
  // count × k, best first, and the lower item first among equals. A short list ends in −1.
  int32_t* items;
  float* scores;

  WEFT_SHARED float offset_of(int64_t list) const {
    return model.users.biases ? model.mean + model.users.biases[users[list]] : 0.f;
  }

  WEFT_SHARED const float* factors_of(int64_t list) const {
    return model.users.factors + int64_t{users[list]} * model.factors;
  }

  WEFT_SHARED bool may_give(int64_t list, int32_t item) const {
    if (allowed && !allowed[item]) return false;
    if (!skip.offsets) return true;
    int64_t low = skip.offsets[users[list]], high = skip.offsets[users[list] + 1];
    while (low < high) {
      const int64_t middle = (low + high) / 2;
      if (skip.indices[middle] == item) return false;
      if (skip.indices[middle] < item)
        low = middle + 1;
      else
        high = middle;
    }
    return true;
  }
};

void top_items(cpu::Context& context, const TopItems& request);
void top_items(cuda::Context& context, const TopItems& request);

}  // namespace weft
