# yaml-language-server: $schema=schemas/settings.schema.json
# Every key is optional. docs/settings.md lists them all.

mode: restore # For a trial, alert: the guard then has no right to change a group.

# Where alerts go.
email: []
slackWebhookSecret: # The name of a Secrets Manager secret that holds the webhook URL.

createTrail: false # Set to true if no CloudTrail trail logs this region's write events.

# Incident responders and other remediation tools, whose changes always stand.
trustedCallers: []
