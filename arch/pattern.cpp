#include "arch/pattern.hpp"

#include <regex.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "grammar/text.hpp"

namespace pmetric {
namespace {

constexpr size_t longestPattern = 1000;
constexpr uint64_t largestProduct = 20'000;
constexpr size_t mostRepeats = 64;
constexpr size_t mostSamples = 300;

using Texts = std::vector<std::string>;

Texts joined(const Texts& heads, const Texts& tails) {
  Texts all;
  // Thinning the tails, and not the result, keeps every alternative of the earlier parts.
  const size_t tailsUsed =
      std::min(tails.size(), std::max<size_t>(mostSamples / std::max<size_t>(heads.size(), 1), 1));
  for (const std::string& head : heads) {
    for (size_t at = 0; at < tailsUsed; ++at) all.push_back(head + tails[at]);
  }
  return all;
}

class Sampler {
 public:
  Sampler(std::string_view pattern, std::string_view hexDigits, char anyCharacter)
      : rest_(pattern), hexDigits_(hexDigits), anyCharacter_(anyCharacter) {}

  Texts alternatives() {
    Texts all;
    do {
      Texts sequence{""};
      while (!rest_.empty() && rest_[0] != '|' && rest_[0] != ')')
        sequence = joined(sequence, repeated(atom()));
      all.insert(all.end(), sequence.begin(), sequence.end());
    } while (accept("|"));
    return all;
  }

 private:
  bool accept(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  char take() {
    const char c = rest_.empty() ? '\0' : rest_[0];
    rest_.remove_prefix(rest_.empty() ? 0 : 1);
    return c;
  }

  Texts atom() {
    if (accept("^") || accept("$")) return {""};
    if (accept(".")) return {std::string(1, anyCharacter_)};
    if (accept("[")) return bracket();
    if (accept("(")) {
      Texts inside = alternatives();
      accept(")");
      return inside;
    }
    accept("\\");
    return {std::string(1, take())};
  }

  Texts bracket() {
    const bool negated = accept("^");
    std::string members;
    do {
      if (accept("[:")) {
        members += rest_.starts_with("digit") ? hexDigits_.substr(0, 10) : hexDigits_;
        while (!rest_.empty() && !accept(":]")) take();
        continue;
      }
      const int first = static_cast<unsigned char>(take());
      const int last = !rest_.starts_with("-]") && accept("-") ? static_cast<unsigned char>(take()) : first;
      for (int c = first; c <= last; ++c) members += static_cast<char>(c);
    } while (!rest_.empty() && !accept("]"));
    Texts texts;
    for (const char c : negated ? hexDigits_ : members) {
      if (contains(members, {&c, 1}) != negated) texts.emplace_back(1, c);
    }
    return texts;
  }

  Texts repeated(const Texts& once) {
    size_t least = 1;
    size_t most = 1;
    if (accept("{")) {
      const std::string_view bounds = rest_.substr(0, rest_.find('}'));
      rest_.remove_prefix(std::min(bounds.size() + 1, rest_.size()));
      least = parseInteger(bounds.substr(0, bounds.find(','))).value_or(0);
      most = least + (contains(bounds, ",") ? 1 : 0);
    } else if (!rest_.empty() && contains("*+?", rest_.substr(0, 1))) {
      least = rest_[0] == '+' ? 1 : 0;
      most = take() == '?' ? 1 : 2;
    }
    Texts all;
    Texts run{""};
    for (size_t count = 0; count <= std::min(most, mostRepeats); ++count, run = joined(run, once)) {
      if (count >= least) all.insert(all.end(), run.begin(), run.end());
      if (count == most || run.empty() || run[0].size() > longestPattern) break;
    }
    return all;
  }

  std::string_view rest_;
  std::string_view hexDigits_;
  char anyCharacter_;
};

/// By how much the sign at the start of `rest` can multiply the C library's work.
uint64_t weightOf(std::string_view rest, char before, bool inGroup) {
  // Back-references and word boundaries are no part of POSIX's extended patterns.
  if (rest[0] == '\\' && rest.size() > 1 && contains("123456789bB<>`'", rest.substr(1, 1)))
    return largestProduct + 1;
  const bool isEmptyArm = listed("(| || |)", rest.substr(0, 2));
  uint64_t times = isEmptyArm || contains(inGroup ? "*+?{^$" : "*+?{", rest.substr(0, 1)) ? 2 : 1;
  for (const std::string_view bound : split(rest[0] == '{' ? rest.substr(1, rest.find('}') - 1) : "", ','))
    times = std::max(times, parseInteger(bound).value_or(1));
  // Each copy of a group may be empty.
  if (rest[0] == '{' && contains(")}*+?", {&before, 1})) times = uint64_t{1} << std::min<uint64_t>(times, 32);
  return std::min(times, largestProduct + 1);
}

/// The C library copies what is repeated or may be empty, so its time and memory grow with their product.
bool tooLarge(std::string_view pattern) {
  if (pattern.size() > longestPattern) return true;
  uint64_t product = pattern.size();
  int depth = 0;
  for (size_t at = 0; at < pattern.size() && product <= largestProduct; at += pattern[at] == '\\' ? 2 : 1) {
    depth += pattern[at] == '(' ? 1 : pattern[at] == ')' ? -1 : 0;
    product *= weightOf(pattern.substr(at), at > 0 ? pattern[at - 1] : '\0', depth != 0);
  }
  return product > largestProduct;
}

}  // namespace

class Pattern::Compiled {
 public:
  explicit Compiled(std::string text) : text_(std::move(text)) {}
  Compiled(const Compiled&) = delete;
  Compiled& operator=(const Compiled&) = delete;
  ~Compiled() {
    if (valid_) regfree(&regex_);
  }

  const std::string& error() {
    std::call_once(compiled_, [this] { compile(); });
    return error_;
  }

  bool matches(const std::string& subject) {
    regmatch_t match{};
    return error().empty() && regexec(&regex_, subject.c_str(), 1, &match, 0) == 0 && match.rm_so == 0 &&
           static_cast<size_t>(match.rm_eo) == subject.size();
  }

 private:
  void compile() {
    if (tooLarge(text_)) {
      error_ = "it has a back-reference or a word boundary, or is past the limit of 1000 bytes or of 20000 "
               "for its length times its repeats";
      return;
    }
    const int code = regcomp(&regex_, text_.c_str(), REG_EXTENDED);
    valid_ = code == 0;
    std::array<char, 128> message{};
    if (!valid_) regerror(code, &regex_, message.data(), message.size());
    error_ = message.data();
  }

  std::string text_;
  std::once_flag compiled_;
  regex_t regex_{};
  bool valid_ = false;
  std::string error_;
};

Pattern::Pattern(std::string text) : compiled_(std::make_shared<Compiled>(std::move(text))) {}

const std::string& Pattern::error() const {
  return compiled_->error();
}

bool Pattern::matches(const std::string& subject) const {
  return compiled_->matches(subject);
}

std::vector<std::string> sampleMatches(std::string_view pattern, std::string_view hexDigits,
                                       char anyCharacter) {
  return tooLarge(pattern) ? Texts() : Sampler(pattern, hexDigits, anyCharacter).alternatives();
}

}  // namespace pmetric
