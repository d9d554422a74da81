#pragma once

#include <string>
#include <string_view>

namespace kmeans {

/// For a command that the user may paste: quoted so that a shell passes `text` on as it is.
inline std::string shell_word(std::string_view text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string_view("'\\''") : std::string_view(&c, 1);
  return word + "'";
}

}  // namespace kmeans
