#include "lint/fix.hpp"

#include <algorithm>

namespace pmetric {

std::string applyEdits(std::string_view text, std::vector<Edit> edits) {
  std::ranges::stable_sort(edits, {}, [](const Edit& edit) { return edit.where.span.begin; });
  std::string result;
  uint32_t copied = 0;
  for (const Edit& edit : edits) {
    if (edit.where.span.begin < copied) continue;
    result.append(Span{copied, edit.where.span.begin}.of(text)).append(edit.replacement);
    copied = edit.where.span.end;
  }
  return result.append(text.substr(copied));
}

tl::expected<std::string, std::string> EditedFiles::read(const Path& file) const {
  const auto found = edited_.find(file);
  return found != edited_.end() ? found->second : original_.read(file);
}

size_t EditedFiles::fix(const Tree& tree, const std::vector<Finding>& findings) {
  std::vector<Edit> edits;
  for (const Finding& finding : findings) {
    if (finding.fix) edits.push_back(*finding.fix);
  }
  return edit(tree, edits);
}

size_t EditedFiles::edit(const Tree& tree, const std::vector<Edit>& all) {
  // A standard metric gives the same edit on each CPU that takes it.
  std::map<const SourceFile*, std::map<uint32_t, Edit>> byFile;
  for (const Edit& one : all) byFile[one.where.file].emplace(one.where.span.begin, one);
  size_t made = 0;
  for (const auto& file : tree.files) {
    std::vector<Edit> edits;
    for (const auto& one : byFile[&file->source]) edits.push_back(one.second);
    made += edits.size();
    if (!edits.empty()) edited_[file->path] = applyEdits(file->source.text(), std::move(edits));
  }
  return made;
}

}  // namespace pmetric
