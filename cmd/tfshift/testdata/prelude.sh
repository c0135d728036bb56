# Read by bash before each command of a script. See script_test.go.
set -o pipefail
export LC_ALL=C TFSHIFT_OFFLINE=1 CHECKPOINT_DISABLE=1

# Commits get the same hashes on every machine.
export GIT_CONFIG_NOSYSTEM=1 GIT_CEILING_DIRECTORIES=$WORK
export GIT_{AUTHOR,COMMITTER}_{NAME=test,EMAIL=test@example.com,DATE=2026-01-01T00:00:00Z}

# repository makes the current folder a git repository. Its main branch holds the
# old tree, and the new tree is uncommitted on a branch named change.
repository() {
  git init -q -b main . &&
    git --work-tree="$WORK/old" add -A &&
    git commit -q --allow-empty -m old &&
    git switch -q -c change
}

# patched ARGS runs tfshift patch, with its output and exit code, and then writes
# the patch. It exits 99 unless --write gives the same bytes as git apply, and a
# second run has nothing to add.
patched() {
  local code diff=$WORK/.patch applied=$WORK/.applied
  tfshift patch "$@" >"$diff"
  code=$?
  cat "$diff"
  rm -rf "$applied" && cp -a "$WORK/new" "$applied"
  [ ! -s "$diff" ] || git -C "$applied${PWD#"$WORK/new"}" apply --whitespace=nowarn "$diff" || return 99
  tfshift patch --write "$@" 2>/dev/null
  [ $? = "$code" ] || { echo "--write has another exit code"; return 99; }
  diff -r -x .git "$applied" "$WORK/new" || return 99
  [ -z "$(tfshift patch "$@" 2>/dev/null)" ] || { echo "a second patch is not empty"; return 99; }
  return "$code"
}

# untouched fails if any file of the new tree has been added, changed or deleted.
untouched() {
  diff -r -x .git "$WORK/.untouched" "$WORK/new"
}

# publish makes each folder remote/NAME/TAG a tag of a git repository. It lies in
# repos/NAME, and sources name it as git::file:///repos/NAME.
publish() {
  local release repository
  git config --global "url.file://$WORK/repos/.insteadOf" file:///repos/
  for release in "$WORK"/remote/*/*; do
    repository=$WORK/repos/$(basename "${release%/*}")
    { [ -d "$repository" ] || git init -q -b main "$repository"; } &&
      git -C "$repository" --work-tree="$release" add -A &&
      git -C "$repository" commit -q --allow-empty -m release &&
      git -C "$repository" tag "${release##*/}" || return
  done
}

# decisions prints the blocks that patch would write against ../old, each with its
# evidence, and then its doubts.
decisions() {
  tfshift patch --old ../old 2>&1 >/dev/null | sed -n -e '/^Blocks/,/^$/p' -e '/^warning\[[a-z]*-move/p' -e '/^Nothing to patch/p'
  [ "${PIPESTATUS[0]}" != 1 ]
}
