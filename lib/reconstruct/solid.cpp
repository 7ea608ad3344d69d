#include "reconstruct/solid.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "reconstruct/redistance.h"

namespace foodtrack {
namespace {

constexpr double kMinPieceShare = 0.05;  // Of the largest.

using Piece = std::vector<std::size_t>;

// The connected pieces of one sign, in the order of their first sample.
std::vector<Piece> Pieces(const Grid& field, bool negative) {
  std::vector<bool> taken(field.values.size());
  const auto take = [&](std::size_t i, Piece& piece) {
    if (taken[i] || (field.values[i] < 0) != negative) return;
    taken[i] = true;
    piece.push_back(i);
  };
  std::vector<Piece> pieces;
  for (std::size_t seed = 0; seed < taken.size(); ++seed) {
    Piece piece;
    take(seed, piece);
    for (std::size_t done = 0; done < piece.size(); ++done) {
      const Eigen::Array3i cell = field.Cell(piece[done]);
      for (int side = 0; side < 6; ++side) {
        Eigen::Array3i next = cell;
        next[side / 2] += side % 2 == 0 ? 1 : -1;
        if ((next >= 0).all() && (next < field.size).all()) take(field.Index(next), piece);
      }
    }
    if (!piece.empty()) pieces.push_back(std::move(piece));
  }
  return pieces;
}

// The solid pieces that are left when the box's faces count as outside, largest first.
std::vector<Piece> SolidPieces(Grid& field) {
  for (std::size_t i = 0; i < field.values.size(); ++i) {
    const Eigen::Array3i cell = field.Cell(i);
    if ((cell == 0).any() || (cell == field.size - 1).any()) {
      field.values[i] = std::max<float>(field.spacing, field.values[i]);
    }
  }
  std::vector<Piece> pieces = Pieces(field, true);
  std::ranges::stable_sort(pieces, std::greater(), &Piece::size);
  return pieces;
}

// Adds what the hull allows of a bar between the largest balls that fit in two pieces.
void Bridge(const Piece& first, const Piece& second, const Grid& hull, Grid& field) {
  const auto deepest = [&](const Piece& piece) {
    return std::ranges::min(piece, {}, [&](std::size_t i) { return field.values[i]; });
  };
  const Eigen::Vector3d from = field.Cell(deepest(first)).cast<double>();
  const Eigen::Vector3d axis = field.Cell(deepest(second)).cast<double>().matrix() - from;
  const double from_value = field.values[deepest(first)];
  const double to_value = field.values[deepest(second)];
  for (std::size_t i = 0; i < field.values.size(); ++i) {
    const Eigen::Vector3d offset = field.Cell(i).cast<double>().matrix() - from;
    const double along = std::clamp(offset.dot(axis) / axis.squaredNorm(), 0.0, 1.0);
    const float bar =
        (offset - along * axis).norm() * field.spacing + std::lerp(from_value, to_value, along);
    field.values[i] = std::min(field.values[i], std::max(bar, hull.values[i]));
  }
}

// Sets all pieces but the first to a value.
void FillOthers(const std::vector<Piece>& pieces, float value, Grid& field) {
  for (std::size_t piece = 1; piece < pieces.size(); ++piece) {
    for (const std::size_t i : pieces[piece]) field.values[i] = value;
  }
}

}  // namespace

void KeepSolid(const Grid& hull, Grid& field) {
  const std::vector<Piece> pieces = SolidPieces(field);
  bool was_apart = false;
  for (std::size_t i = 1; i < pieces.size() && pieces[i].size() > kMinPieceShare * pieces[0].size();
       ++i) {
    Bridge(pieces[0], pieces[i], hull, field);
    was_apart = true;
  }
  FillOthers(SolidPieces(field), field.spacing, field);
  // Open space holds the box's first corner, so it comes first.
  FillOthers(Pieces(field, false), -field.spacing, field);
  // A large piece that could not be joined must show as a misfit of the outlines.
  if (was_apart) Redistance(field);
}

}  // namespace foodtrack
