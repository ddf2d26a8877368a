- id: pmetric
  name: pmetric
  description: Checks perf metric definitions. Builds pmetric from this clone on first use.
  language: script
  entry: ci/pre-commit-hook
  files: '(^|/)pmu-events/.*(\.json|/mapfile\.csv)$'
  require_serial: true

- id: pmetric-system
  name: pmetric
  description: Checks perf metric definitions with the pmetric that is installed.
  language: system
  entry: pmetric check --pre-commit
  files: '(^|/)pmu-events/.*(\.json|/mapfile\.csv)$'
  require_serial: true
