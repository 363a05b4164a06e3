name: deploy

on:
  pull_request:
  push:
    branches: [main]

permissions: {}

env:
  AWS_REGION: eu-west-1
  TF_INPUT: "0"

jobs:
  check:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false
      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: ${{ vars.PLAN_ROLE }}
          aws-region: ${{ env.AWS_REGION }}
      - name: Plan
        run: |
          terraform init
          terraform plan -lock=false -out tfplan
          terraform show -json tfplan > plan.json
      - name: Check
        run: >-
          node_modules/.bin/sg-guardrail check plan.json --live --source .
          --new-only --fail-on critical --format markdown > comment.md
      - name: Comment
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: |
          test -s comment.md || echo "### sg-guardrail: not checked. See the job's log." > comment.md
          gh pr comment "$NUMBER" --body-file comment.md

  apply:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    concurrency: apply
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false
      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: ${{ vars.APPLY_ROLE }}
          aws-region: ${{ env.AWS_REGION }}
      - name: Plan
        run: |
          terraform init
          terraform plan -out tfplan
          terraform show -json tfplan > plan.json
      - name: Apply
        # With exec, the signal of a cancelled job reaches `run` and not only the shell.
        run: exec node_modules/.bin/sg-guardrail run --plan plan.json -- terraform apply tfplan
