#include <fmt/format.h>

#include "cli/output/json.hpp"
#include "cli/output/report_formats.hpp"
#include "cli/rule_catalogue.hpp"
#include "grammar/text.hpp"

namespace pmetric {
namespace {

std::string uriOf(std::string_view path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char c : path)
    uri += isLetter(c) || isDigit(c) || contains("/-._~", {&c, 1})
               ? std::string(1, c)
               : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  return uri;
}

/// In a SARIF message, square brackets make a link and braces a placeholder.
void writeMessage(JsonWriter& json, std::string_view key, std::string_view text) {
  std::string plain;
  for (const char c : text) {
    if (c == '[' || c == ']') plain += '\\';
    plain.append(c == '{' || c == '}' ? 2 : 1, c);
  }
  json.object(key, [&](JsonWriter& message) { message.member("text", plain); });
}

void writeRule(JsonWriter& json, const RuleInfo* rule) {
  json.member("id", rule->name);
  writeMessage(json, "shortDescription", rule->summary);
  writeMessage(json, "fullDescription", rule->explanation);
  writeMessage(json, "help", fmt::format("Run 'pmetric rules {}' for examples.", rule->name));
  json.object("defaultConfiguration", [&](JsonWriter& out) { out.member("level", nameOf(rule->severity)); });
}

void writeResult(JsonWriter& json, const Located& located) {
  json.member("ruleId", located.finding->rule).member("level", nameOf(located.finding->severity));
  writeMessage(json, "message", located.text);
  json.arrayOfOne("locations", [&](JsonWriter& location) {
    location.object("physicalLocation", [&](JsonWriter& place) {
      place.object("artifactLocation", [&](JsonWriter& file) { file.member("uri", uriOf(located.path)); });
      place.object("region", [&](JsonWriter& region) {
        region.count("startLine", located.start.line)
            .count("startColumn", located.start.column)
            .count("endLine", located.end.line)
            .count("endColumn", located.end.column);
      });
    });
  });
  json.object("partialFingerprints", [&](JsonWriter& out) { out.member("pmetric/v1", located.fingerprint); });
}

}  // namespace

void writeSarif(std::ostream& out, const Report& report, const std::vector<Located>& findings) {
  JsonWriter json(out);
  json.member("$schema",
              "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json")
      .member("version", "2.1.0");
  json.arrayOfOne("runs", [&](JsonWriter& run) {
    run.object("tool", [](JsonWriter& tool) {
      tool.object("driver", [](JsonWriter& driver) {
        driver.member("name", "pmetric")
            .member("version", PMETRIC_VERSION)
            .array("rules", allRules(), writeRule);
      });
    });
    run.arrayOfOne("invocations", [&](JsonWriter& invocation) {
      invocation.flag("executionSuccessful", true)
          .array("toolExecutionNotifications", report.undecided(),
                 [](JsonWriter& notice, const std::string& what) {
                   writeMessage(notice.member("level", "note"), "message", printable(what));
                 });
    });
    run.member("columnKind", "unicodeCodePoints").array("results", findings, writeResult);
  });
}

}  // namespace pmetric
