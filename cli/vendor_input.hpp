#pragma once

#include "cli/options.hpp"
#include "convert/import/imported.hpp"

namespace pmetric {

/// Vendors' files, converted in memory so that any command can load them.
struct VendorInput : Provenance {
  /// Converts those of the paths that are vendors' files, each to a folder of its own name.
  /// Null if there is none.
  static std::shared_ptr<VendorInput> open(const FileSystem& files, const LoadOptions& load,
                                           const Options& options);
  /// Converts all the paths, to one tree or folder at `root`.
  static std::shared_ptr<VendorInput> import(const LoadOptions& load, const Options& options,
                                             const Path& root);

  VendorInput(const FileSystem& others, LoadOptions given) : files(others), load(std::move(given)) {}
  void restore(const Tree& tree, std::vector<Finding>& findings) const override;

  ImportedFiles files;
  /// What loads the result.
  LoadOptions load;
  /// Whether the user gets the converted files.
  bool isWritten = false;
};

/// As loadTree, but a path may also be a vendor's file.
Tree loadAnyFormat(const FileSystem& files, const LoadOptions& load, const Options& options);
Tree loadImported(const std::shared_ptr<VendorInput>& input);

}  // namespace pmetric
