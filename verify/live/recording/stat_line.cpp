#include "verify/live/recording/stat_line.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "grammar/text.hpp"

namespace pmetric {

bool readNumber(std::string_view text, double& value, double& rounding) {
  std::array<char, 64> digits{};
  if (text.empty() || text.size() > digits.size()) return false;
  std::ranges::replace_copy(text, digits.begin(), ',', '.');
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + text.size(), value);
  rounding = 0.5;
  for (size_t at = std::min(text.find('.'), text.find(','));
       at != std::string_view::npos && at + 1 < text.size(); ++at)
    rounding /= 10;
  return error == std::errc() && end == digits.data() + text.size();
}

bool readCount(std::string_view text, CountRow& row) {
  if (text == "<not counted>" || text == "<not supported>") {
    row.state = text == "<not counted>" ? CountRow::State::NotCounted : CountRow::State::NotSupported;
    return true;
  }
  const bool isNumber = !text.empty() && isDigit(text[0]) && readNumber(text, row.count, row.rounding);
  if (row.rounding == 0.5) row.rounding = 0;
  return isNumber;
}

bool isTimestamp(std::string_view word) {
  return word.size() > 10 && word[word.size() - 10] == '.' &&
         std::ranges::count_if(word, isDigit) + 1 == std::ssize(word);
}

bool isScope(std::string_view word) {
  if (word.empty() || !isDigit(word.back())) return false;
  const size_t dash = word.rfind('-');
  // A thread is "name-pid".
  const bool isThread =
      dash != std::string_view::npos && dash > 0 && isDigit(word[dash + 1]) && !isDigit(word[0]);
  return isThread || (word.starts_with("CPU") && isDigit(word[3])) || scopeHasSize(word);
}

bool scopeHasSize(std::string_view scope) {
  return scope.size() > 1 && (scope[0] == 'S' || scope[0] == 'N') && isDigit(scope[1]);
}

void readMetric(std::string_view value, std::string_view unitAndName, CountRow& row) {
  unitAndName = trim(unitAndName);
  if (unitAndName.empty() || unitAndName == "(null)") return;
  // A unit may have spaces in it, but a name has none.

  row.metric = unitAndName.substr(unitAndName.rfind(' ') + 1);
  row.hasPrinted = readNumber(value, row.printed, row.printedRounding);
}

}  // namespace pmetric
