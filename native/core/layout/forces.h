// The forces of the layout, as steps that the CPU and CUDA both run over a range of indices.
//
// An edge pulls with the fourth root of its length. Every two vertices push apart with the product of their
// masses over their distance, and a mass is about the degree, so groups part where few edges join them (Noack
// 2009). Gravity keeps tendrils in, and a short-range pressure keeps vertices from covering each other.
//
// The pushes are summed as Barnes and Hut do. The vertices are sorted along a Hilbert curve, so any run of
// them lies close together, and the tree is implicit: a leaf is a run of 16, and cell i has the children 4i +
// 1 to 4i + 4. Each sum has one writer and a fixed order, so a seed gives the same picture on any number of
// threads.
#pragma once

#include <cmath>

#include "core/ops/settle.h"

// GCC would unroll a short loop whole, and then fail to vectorise it.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__)
#define WEFT_KEEP_LOOP _Pragma("GCC unroll 4")
#else
#define WEFT_KEEP_LOOP
#endif

namespace weft::layout {

// A cell counts as one body from a distance of its reach over this.
constexpr float kOpening = 0.7f;
// A vertex wants this much area, in units of the graph's spread over its vertices, and presses this hard for
// it.
constexpr float kRoom = 3, kPressure = 0.17f;
// As shares of the push of the whole graph. From 0.5 on they would crush it. Pictures are wide, so y has
// more.
constexpr float kGravityX = 0.25f, kGravityY = 0.45f;
constexpr float kMomentum = 0.9f, kRate = 0.6f;
constexpr int kLeafSize = 16;
// A hub's edges are summed in pieces of this many, so that no thread waits long for another.
constexpr int kPieceSize = 128;

struct alignas(16) Body {
  float x, y, mass;
  // The root of its mass, by which it presses on others. Both are 0 in the padding of the last leaf.
  float girth;
};

struct Cell {
  // Its centre of mass.
  float x, y, mass;
  // Nothing in it is further from the centre.
  float reach;
  // The mean square of the distance from the centre, by mass.
  float spread;
};

// `stiffness` bounds how fast the force changes as the vertex moves, so force ÷ stiffness is a safe step.
struct alignas(16) Force {
  float x, y, stiffness;
};

WEFT_SHARED Cell as_cell(const Body& body) { return {body.x, body.y, body.mass, 0, 0}; }
WEFT_SHARED Cell as_cell(const Cell& cell) { return cell; }

template <int Count, class Part>
WEFT_SHARED Cell join(const Part* parts) {
  Cell whole{};
  for (int at = 0; at < Count; ++at) {
    whole.x += parts[at].mass * parts[at].x;
    whole.y += parts[at].mass * parts[at].y;
    whole.mass += parts[at].mass;
  }
  whole.x /= whole.mass;
  whole.y /= whole.mass;
  for (int at = 0; at < Count && parts[at].mass > 0; ++at) {
    const Cell part = as_cell(parts[at]);
    const float dx = part.x - whole.x, dy = part.y - whole.y, square = dx * dx + dy * dy;
    const float reach = sqrtf(square) + part.reach;
    whole.reach = reach > whole.reach ? reach : whole.reach;
    whole.spread += part.mass / whole.mass * (square + part.spread);
  }
  return whole;
}

struct Tree {
  int32_t vertices, first_leaf;
  // A place on the curve in the high half, and a vertex in the low.
  uint64_t* order;
  Body* bodies;
  Cell* cells;

  WEFT_SHARED int32_t vertex(int64_t rank) const { return static_cast<int32_t>(order[rank] & 0xffffffffu); }
};

struct ListVertices {
  Tree tree;

  WEFT_SHARED void operator()(int64_t rank) const { tree.order[rank] = static_cast<uint64_t>(rank); }
};

struct PlaceOnCurve {
  Tree tree;
  const Point* points;

  WEFT_SHARED void operator()(int64_t rank) const {
    const Cell root = tree.cells[0];
    const auto on_grid = [&](float offset) {
      const float place = 32767.5f * (1 + offset / root.reach);
      return static_cast<uint32_t>(place > 0 ? (place < 65535 ? place : 65535) : 0);
    };
    const int32_t vertex = tree.vertex(rank);
    uint32_t x = on_grid(points[vertex].x - root.x), y = on_grid(points[vertex].y - root.y), key = 0;
    for (int bit = 15; bit >= 0; --bit) {
      const uint32_t right = x >> bit & 1, up = y >> bit & 1;
      key = key << 2 | ((3 * right) ^ up);
      // In a lower quadrant the curve is mirrored in one diagonal or the other.
      const uint32_t swap = (x ^ y) & (up - 1), flip = (0u - right) & (up - 1);
      x ^= swap ^ flip;
      y ^= swap ^ flip;
    }
    tree.order[rank] = uint64_t{key} << 32 | static_cast<uint32_t>(vertex);
  }
};

struct FillLeaf {
  Tree tree;
  const Point* points;
  const float* masses;

  WEFT_SHARED void operator()(int64_t leaf) const {
    for (int64_t rank = leaf * kLeafSize; rank < (leaf + 1) * kLeafSize; ++rank) {
      const bool is_real = rank < tree.vertices;
      const int32_t vertex = tree.vertex(is_real ? rank : tree.vertices - 1);
      tree.bodies[rank] = {points[vertex].x, points[vertex].y, is_real ? masses[vertex] : 0,
                           is_real ? sqrtf(masses[vertex]) : 0};
    }
    tree.cells[tree.first_leaf + leaf] = join<kLeafSize>(tree.bodies + leaf * kLeafSize);
  }
};

struct JoinCells {
  Cell* cells;
  int32_t first;

  WEFT_SHARED void operator()(int64_t at) const { cells[first + at] = join<4>(cells + 4 * (first + at) + 1); }
};

struct Push {
  Tree tree;
  float repulsion;
  // How many of the vertices that will be drawn each of these stands for.
  float members;
  Force* forces;

  struct Alone {
    static constexpr int kLanes = 1;
  };
  WEFT_SHARED void operator()(int64_t rank) const { walk<Alone>(rank); }

  // A group of neighbours on the curve walks the tree together, each in a lane of the CPU's vectors.
  template <class Group>
  WEFT_SHARED void walk(int64_t group) const {
    constexpr int kLanes = Group::kLanes;
    const Body* own = tree.bodies + group * kLanes;
    // The square of the distance that a vertex wants for itself.
    const float room = kRoom * tree.cells[0].spread / static_cast<float>(tree.vertices);
    const float softening = 0.25f * room + 1e-12f, pressure = kPressure * room * sqrtf(room / members);
    float x[kLanes], y[kLanes], charge[kLanes], girth[kLanes], sum_x[kLanes]{}, sum_y[kLanes]{},
        stiffness[kLanes]{};
    for (int lane = 0; lane < kLanes; ++lane) {
      x[lane] = own[lane].x;
      y[lane] = own[lane].y;
      girth[lane] = own[lane].girth;
      charge[lane] = repulsion * own[lane].mass;
    }
    const auto add = [&](float from_x, float from_y, float mass, float presses) {
      WEFT_KEEP_LOOP
      for (int lane = 0; lane < kLanes; ++lane) {
        const float dx = x[lane] - from_x, dy = y[lane] - from_y;
        const float inverse = 1 / (dx * dx + dy * dy + softening);
        const float strength = (charge[lane] * mass + presses * girth[lane] * inverse) * inverse;
        sum_x[lane] += strength * dx;
        sum_y[lane] += strength * dy;
        stiffness[lane] += strength;
      }
    };
    for (int32_t at = 0;; ++at) {
      const Cell cell = tree.cells[at];
      const float least = cell.reach * cell.reach / (kOpening * kOpening) + room;
      int near = 0;
      WEFT_KEEP_LOOP
      for (int lane = 0; lane < kLanes; ++lane)
        near |= (x[lane] - cell.x) * (x[lane] - cell.x) + (y[lane] - cell.y) * (y[lane] - cell.y) < least;
      if (!near || cell.mass == 0) {
        add(cell.x, cell.y, cell.mass, 0);
      } else if (at < tree.first_leaf) {
        at *= 4;
        continue;
      } else {
        const Body* others = tree.bodies + int64_t{at - tree.first_leaf} * kLeafSize;
        for (int other = 0; other < kLeafSize; ++other) {
          const Body body = others[other];
          add(body.x, body.y, body.mass, pressure * body.girth);
        }
      }
      while (at > 0 && at % 4 == 0) at = at / 4 - 1;
      if (at == 0) break;
    }
    for (int lane = 0; lane < kLanes && group * kLanes + lane < tree.vertices; ++lane) {
      // A vertex has met itself, which moved nothing and must not slow it.
      const float itself = (charge[lane] + pressure / softening) * own[lane].mass / softening;
      forces[tree.vertex(group * kLanes + lane)] = {sum_x[lane], sum_y[lane],
                                                    fabsf(stiffness[lane] - itself)};
    }
  }
};

// Vertex v has the pieces from first[v] to before first[v + 1].
struct EdgePieces {
  const int64_t* first;
  const int32_t* owners;
  Force* pulls;
};

struct Pull {
  CsrView graph;
  EdgePieces pieces;
  const Point* points;
  const Cell* root;

  WEFT_SHARED void operator()(int64_t piece) const { sum_in_lanes<1>(piece); }

  // A processor takes several roots at once. The sum is in the same order for any number of lanes.
  template <int kLanes>
  WEFT_SHARED void sum_in_lanes(int64_t piece) const {
    const int32_t vertex = pieces.owners[piece];
    const int64_t begin = graph.offsets[vertex] + (piece - pieces.first[vertex]) * kPieceSize;
    const int64_t end =
        begin + kPieceSize < graph.offsets[vertex + 1] ? begin + kPieceSize : graph.offsets[vertex + 1];
    const Point own = points[vertex];
    const float softening = 0.1f * root->spread / static_cast<float>(graph.rows) + 1e-12f;
    Force sum{};
    for (int64_t first = begin; first < end; first += kLanes) {
      float dx[kLanes], dy[kLanes], strengths[kLanes];
      const int lanes = kLanes > 1 && end - first < kLanes ? static_cast<int>(end - first) : kLanes;
      for (int lane = 0; lane < lanes; ++lane) {
        const int64_t entry = first + lane;
        const Point other = points[graph.indices[entry]];
        dx[lane] = other.x - own.x;
        dy[lane] = other.y - own.y;
        strengths[lane] = graph.values ? graph.values[entry] : 1;
      }
      for (int lane = 0; lane < lanes; ++lane) {
        const float fourth_root = sqrtf(sqrtf(sqrtf(dx[lane] * dx[lane] + dy[lane] * dy[lane] + softening)));
        strengths[lane] /= fourth_root * fourth_root * fourth_root;
      }
      for (int lane = 0; lane < lanes; ++lane) {
        sum.x += strengths[lane] * dx[lane];
        sum.y += strengths[lane] * dy[lane];
        sum.stiffness += strengths[lane];
      }
    }
    pieces.pulls[piece] = sum;
  }
};

struct Move {
  EdgePieces pieces;
  const Force* pushes;
  const float* masses;
  const Cell* root;
  float repulsion;
  // From 1 down to 0.
  float heat;
  Point *points, *speeds;

  WEFT_SHARED void operator()(int64_t vertex) const {
    Force sum = pushes[vertex];
    for (int64_t piece = pieces.first[vertex]; piece < pieces.first[vertex + 1]; ++piece) {
      sum.x += pieces.pulls[piece].x;
      sum.y += pieces.pulls[piece].y;
      sum.stiffness += pieces.pulls[piece].stiffness;
    }
    Point &point = points[vertex], &speed = speeds[vertex];
    // It outweighs the push of the whole graph at a few times the graph's radius. Pictures are wide, not
    // tall.
    const float spread = root->spread + 1e-12f, gravity = repulsion * masses[vertex] * root->mass / spread;
    sum.x -= kGravityX * gravity * (point.x - root->x);
    sum.y -= kGravityY * gravity * (point.y - root->y);
    const float rate = kRate * heat / (sum.stiffness + kGravityY * gravity);
    speed = {kMomentum * speed.x + rate * sum.x, kMomentum * speed.y + rate * sum.y};
    const float most = 0.3f * heat * sqrtf(spread), length = sqrtf(speed.x * speed.x + speed.y * speed.y);
    if (length > most) speed = {speed.x * most / length, speed.y * most / length};
    point = {point.x + speed.x, point.y + speed.y};
  }
};

}  // namespace weft::layout
