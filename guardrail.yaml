# yaml-language-server: $schema=schemas/settings.schema.json
# Every key is optional. docs/settings.md lists them all.

# As installed, it restores the rules that a failed deploy revoked and could not add again, and alerts on the rest.
mode: restore # For a trial, alert: the guard then has no right to change a group.

# Where alerts go. docs/alerts.md sets up each channel, and routes for single teams.
email: []
slackWebhookSecret: # The name of a Secrets Manager secret that holds the webhook URL.
teamsWebhookSecret: # The same, for a Teams workflow.
pagerDutySecret: # The same, for a routing key. Critical incidents and the guardrail's own alarms page.

createTrail: false # Set to true if no CloudTrail trail logs this region's write events.

# Name your incident responders here: their changes then always stand, and anyone else's wipe of a group is restored.
# For example, arn:aws:iam::123456789012:role/incident-response
trustedCallers: []
