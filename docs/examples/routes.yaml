slackWebhookSecret: sg-guardrail/slack

routes:
  - match: { tags: { team: payments } }
    pagerDutySecret: payments/pagerduty
    slackWebhookSecret: payments/slack

  - match: { names: ["search-*"] }
    minSeverity: critical
    teamsWebhookSecret: search/teams
