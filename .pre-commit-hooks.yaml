# Both always run: any file can feed a resource, and a commit that only deletes names none.
- id: tfshift-patch
  name: tfshift patch
  description: Write the moved blocks and caller edits that a commit needs
  entry: tfshift patch --write
  args: [--base=HEAD]
  language: golang
  always_run: true
  pass_filenames: false
- id: tfshift-check
  name: tfshift check
  description: Refuse a commit that would create, update or destroy resources
  entry: tfshift check
  args: [--base=HEAD]
  language: golang
  always_run: true
  pass_filenames: false
