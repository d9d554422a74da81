#include "io/row_screen.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

#include "core/threads.hpp"
#include "io/cells.hpp"
#include "kmeans/error.hpp"
#include "kmeans/options.hpp"

namespace kmeans {
namespace {

/// Whether no magnitude's bits exceed `most`: a test without branches, which compilers vectorise.
template <class Bits, class T>
bool magnitudes_within(const T* values, std::size_t count, Bits most) {
  constexpr Bits magnitude = std::numeric_limits<Bits>::max() >> 1;
  Bits borrowed = 0;
  for (std::size_t i = 0; i < count; ++i) {
    borrowed |= static_cast<Bits>(most - (bit_cast<Bits>(values[i]) & magnitude));
  }
  return borrowed <= magnitude;
}

bool in_range(const std::uint8_t* /*values*/, std::size_t /*count*/) { return true; }
bool in_range(const Half* values, std::size_t count) {
  return magnitudes_within<std::uint16_t>(values, count, 0x7bff);
}
bool in_range(const float* values, std::size_t count) {
  return magnitudes_within(values, count,
                           bit_cast<std::uint32_t>(std::numeric_limits<float>::max()));
}
bool in_range(const double* values, std::size_t count) {
  return magnitudes_within(values, count, bit_cast<std::uint64_t>(max_magnitude));
}

template <class T>
bool is_zero_row(const T* row, std::size_t dimensions) {
  return std::all_of(row, row + dimensions, [](T value) { return double(value) == 0; });
}

template <class T>
T gap() {
  if constexpr (std::is_same_v<T, Half>) {
    return Half{0x7e00};
  } else {
    return std::numeric_limits<T>::quiet_NaN();
  }
}

/// A marker such as -999.9 is found in a file only as that file's type rounds it.
double as_stored(double marker, Element stored) {
  if (stored != Element::float32 && stored != Element::float16) return marker;
  const int digits = stored == Element::float32 ? 24 : 11;
  int exponent = 0;
  const double fraction = std::frexp(marker, &exponent);
  return std::ldexp(std::nearbyint(std::ldexp(fraction, digits)), exponent - digits);
}

std::string too_large(double value) {
  return std::isinf(value)
             ? fmt::format(
                   "the value is infinite; correct it, or treat it as missing with "
                   "--missing-value={}",
                   value)
             : fmt::format(
                   "{} is beyond the limit of {}; scale the column down, or if it marks a "
                   "missing value, add --missing-value={}",
                   value, max_magnitude, value);
}

}  // namespace

std::string weight_problem(double weight) {
  if (std::isnan(weight)) return "the weight is missing; fill it in, with 0 to ignore the row";
  if (weight < 0)
    return fmt::format("the weight {} is negative; weights must be 0 or more", weight);
  if (weight > max_magnitude) {
    return fmt::format("the weight {} is beyond the limit of {}", weight, max_magnitude);
  }
  return "";
}

RowScreen::RowScreen(const InputOptions& options, std::size_t dimensions, bool weighted)
    : gaps(dimensions + (weighted ? 1 : 0)),
      missing_(options.missing),
      refuse_zero_rows_(options.refuse_zero_rows),
      dimensions_(dimensions),
      weighted_(weighted) {
  for (const std::string& marker : options.table.missing_values) {
    const std::optional<double> value = parse_cell(trim(marker), '.');
    if (const auto number = value ? value : parse_cell(trim(marker), ','))
      markers_.push_back(*number);
  }
}

template <class T>
bool RowScreen::keep_row(T* row, const std::vector<double>& markers, const Locate& locate,
                         std::size_t i) {
  bool keep = true;
  for (std::size_t c = 0; c < gaps.size(); ++c) {
    const auto value = static_cast<double>(row[c]);
    const bool marked = std::find(markers.begin(), markers.end(), value) != markers.end();
    const bool missing = marked || std::isnan(value);
    if (missing && missing_ == Missing::drop) {
      ++gaps[c];
      keep = false;
    } else if (c == dimensions_) {
      const std::string problem = weight_problem(missing ? gap<double>() : value);
      if (!problem.empty()) throw Error(locate(i, c) + ": " + problem);
    } else if (missing && missing_ == Missing::mean) {
      row[c] = gap<T>();
    } else if (missing) {
      throw Error(
          fmt::format("{}: the value is missing{}; add --missing drop to leave such rows "
                      "out, or --missing mean to fill the gaps",
                      locate(i, c), marked ? fmt::format(" ({})", value) : " or NaN"));
    } else if (std::abs(value) > max_magnitude) {
      throw Error(locate(i, c) + ": " + too_large(value));
    }
  }
  if (keep && refuse_zero_rows_ && is_zero_row(row, dimensions_)) {
    throw Error(locate(i, no_column) +
                ": the row is all zeros, so it has no direction for --metric cosine; remove it");
  }
  return keep;
}

std::vector<std::size_t> RowScreen::screen(Rows& rows, std::size_t first, Element stored,
                                           const Locate& locate) {
  const std::size_t count = rows.count() - first;
  const std::size_t width = rows.dimensions;
  std::vector<double> markers = markers_;
  for (double& marker : markers) marker = as_stored(marker, stored);
  std::vector<std::size_t> dropped;
  with_element_type(rows.element, [&]<class T>(T) {
    T* const values = reinterpret_cast<T*>(rows.row(first));
    const auto is_plain = [&](Range part) {
      const T* const begin = values + part.begin * width;
      const T* const end = values + part.end * width;
      if (weighted_ || !in_range(begin, end - begin)) return false;
      for (const double marker : markers) {
        if (std::any_of(begin, end, [&](T value) { return double(value) == marker; })) return false;
      }
      for (const T* row = begin; refuse_zero_rows_ && row != end; row += width) {
        if (is_zero_row(row, width)) return false;
      }
      return true;
    };
    std::atomic<bool> plain = true;
    parallel_ranges(count, divide_up(std::size_t{1} << 20, rows.row_bytes()),
                    [&](Range part, std::size_t /*thread*/) {
                      if (!is_plain(part)) plain = false;
                    });
    if (plain) return;
    for (std::size_t i = 0; i < count; ++i) {
      T* const row = values + i * width;
      if (!is_plain({i, i + 1}) && !keep_row(row, markers, locate, i)) {
        dropped.push_back(i);
      } else if (!dropped.empty()) {
        std::memcpy(row - dropped.size() * width, row, rows.row_bytes());
      }
    }
  });
  rows.resize(rows.count() - dropped.size());
  return dropped;
}

}  // namespace kmeans
