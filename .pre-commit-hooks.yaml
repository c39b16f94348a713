- id: tenkyo
  name: Tenkyo
  description: Checks drafts for passages close to a source, and for citations that their source does not back
  entry: tenkyo check
  # A file's name may start with a hyphen.
  args: ["--"]
  language: python
  files: (?i)\.(md|markdown|qmd|rmd|tex|ltx|typ)$
  exclude: (^|/)(references|文献)/
  # One process updates the index, and uses every core itself.
  require_serial: true
