# Uses every input and output of action.yml, so that actionlint checks them.
name: tfshift
on: [pull_request, merge_group, push]
permissions:
  contents: read
jobs:
  churn:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: ./
        id: tfshift
        with:
          directory: envs
          base: origin/main
          allow: create,update
          plans: envs/prod=prod.json
          args: --offline
      - if: failure() && steps.tfshift.outputs.exit-code == '2' && steps.tfshift.outputs.patch
        uses: actions/upload-artifact@v4
        with:
          path: ${{ steps.tfshift.outputs.patch }}
