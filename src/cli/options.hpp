// How a command declares its options. Boost.Program_options stays behind this header.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kmeans/error.hpp"

namespace kmeans {

/// A wrong command line: exit status 2. Every rank throws it at the same point.
class UsageError : public SharedError {
 public:
  using SharedError::SharedError;
};

/// These throw a `UsageError` that says what was expected; `Options` adds the option's name.
std::uint64_t parse_count(std::string_view text, std::uint64_t least, std::uint64_t most);
double parse_number(std::string_view text, double least, double most);
std::size_t parse_choice(std::string_view text, const std::vector<std::string_view>& choices);

/// The name that `typed` is most likely a slip for, or "".
std::string_view closest(std::string_view typed, const std::vector<std::string_view>& names);

/// An option's `name` is "clusters", or "clusters,k" to add a short form; `value` is the word that
/// stands for its value in the help. Targets keep what they hold unless the option is given.
class Options {
 public:
  using Parser = std::function<void(const std::string&)>;

  Options();
  ~Options();

  /// Starts a section of the help.
  void section(const std::string& title);

  /// Keeps these options, which are yet to be declared, out of the help.
  void hide(const std::vector<std::string>& names);

  void flag(const char* name, bool& target, const char* help);
  void custom(const char* name, const char* value, Parser parser, const char* help);
  void repeated(const char* name, const char* value, std::vector<std::string>& target,
                const char* help);
  void text(const char* name, const char* value, std::string& target, const char* help);

  /// `target` is an integer, or an optional one.
  template <class Target>
  void count(const char* name, const char* value, Target& target, std::uint64_t least,
             std::uint64_t most, const char* help) {
    custom(
        name, value, [=, &target](const auto& word) { target = parse_count(word, least, most); },
        help);
  }

  /// `target` is a double, or an optional one.
  template <class Target>
  void number(const char* name, const char* value, Target& target, double least, double most,
              const char* help) {
    custom(
        name, value, [=, &target](const auto& word) { target = parse_number(word, least, most); },
        help);
  }

  /// `choices` name the enumerators of `Enum`, in order.
  template <class Enum>
  void choice(const char* name, const char* value, Enum& target,
              const std::vector<std::string_view>& choices, const char* help) {
    custom(
        name, value,
        [=, &target](const auto& word) { target = static_cast<Enum>(parse_choice(word, choices)); },
        help);
  }

  /// Takes the words that are not options. Without this, such a word is an error.
  void arguments(std::vector<std::string>& target);

  /// Fills the targets. Throws `UsageError`.
  void parse(const std::vector<std::string>& words);

  /// Whether the option of this long name was on the command line.
  bool given(const std::string& name) const;

  /// Throws "--NAME `reason`" if one of these options was given.
  void refuse(const std::vector<std::string>& names, std::string_view reason) const;

  std::string help() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The upper limit of a count that has no other.
inline constexpr std::uint64_t unlimited = std::numeric_limits<std::int64_t>::max();

}  // namespace kmeans
