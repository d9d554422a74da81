// From the user's files to each rank's rows. All ranks make the same calls; bad input throws a
// `SharedError`, and notes go to the console.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "io/batch.hpp"
#include "io/input_options.hpp"

namespace kmeans {

enum class Io { scatter, parallel };

struct Input : InputOptions {
  Io io = Io::scatter;
};

/// Declares the options of `input`, but not the arguments that fill its `paths`.
void declare_input(Options& options, Input& input);

/// The long names of those options, none of which applies to generated data.
std::vector<std::string> input_option_names();

/// Every file that will be read, the weights' included, so that no output replaces one.
std::vector<std::string> files_read(Job& job, const Input& input);

/// What the summary says of the input. The same on every rank.
struct InputFacts {
  struct File {
    std::string name;
    /// Input rows, from 0, dropped ones included.
    std::size_t first_row = 0;
    std::size_t rows = 0;
  };
  struct Skipped {
    std::string name;
    /// Such as "text".
    std::string reason;
  };

  std::vector<File> files;
  /// Of the whole input, even if only a sample was loaded.
  std::size_t kept_rows = 0;
  std::size_t dropped_rows = 0;
  /// "x1", "x2" and so on, by their place in the file, unless `named`. A model keeps both fields.
  ColumnChoice columns;
  bool named = false;
  /// Columns that were left out without the user's asking.
  std::vector<Skipped> skipped;
  Element element = Element::float64;
  /// Text, rather than a binary format.
  bool table = false;
};

struct LoadPlan {
  /// The most that will be fitted, to refuse a job that cannot fit in memory.
  std::size_t clusters = 0;
  /// Load only this many kept rows, drawn by `seed`: the same ones whatever the layout.
  std::optional<std::size_t> fit_rows;
  std::uint64_t seed = 0;
  /// Whether the fit is standardised, which makes the note on a dominant column needless.
  bool standardize = false;
};

struct Loaded {
  /// This rank's contiguous share of the kept rows; the first `n mod p` are one row longer. The
  /// root's `dropped` lists all dropped rows, unless a sample was asked for.
  Batch batch;
  InputFacts facts;
};

Loaded load_input(Context& context, const Input& input, const LoadPlan& plan);

/// Prints shape, shards and memory for a job of `ranks` ranks, as JSON if the console wants it.
void dry_run(Context& context, const Input& input, const LoadPlan& plan, std::size_t ranks);

/// The same for `rows` generated rows.
void dry_run(Context& context, std::size_t rows, std::size_t dimensions, const LoadPlan& plan,
             std::size_t ranks);

/// All rows in rounds, in memory that does not grow with the input. For `predict`, set
/// `input.model_columns`; to label after a sampled fit, pass the fit's own `input`.
class RowStream {
 public:
  RowStream(Context& context, const Input& input);
  ~RowStream();

  /// This rank's share of the next round, maybe no rows; null after the last round. The shares, in
  /// rank order, are the next kept rows. The root's `dropped` lists the round's dropped rows.
  const Batch* next();

  /// The rows are counted only once `next` has returned null.
  const InputFacts& facts() const;

  /// From 0 to 1; an estimate for text.
  double progress() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace kmeans
