# shellcheck shell=bash
# Sourced by the scripts that lint.

# on_files PATTERN COMMAND...: runs the command at the checkout's root, on its files whose paths match.
on_files() (
  cd "$(git rev-parse --show-toplevel)" || exit
  git ls-files --cached --others --exclude-standard | grep -E "$1" | xargs -d '\n' "${@:2}"
)
