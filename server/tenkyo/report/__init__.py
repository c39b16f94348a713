"""Results as files for people and programs: HTML, JSON, SARIF and CSV."""
