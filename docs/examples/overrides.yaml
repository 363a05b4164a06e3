trustedCallers:
  - arn:aws:iam::*:role/incident-response-*

checks:
  open-to-world: { action: restore }
  ipv6-twin:
    pairs: { 198.51.100.0/24: "2001:db8::/48" }

overrides:
  - match: { tags: { env: lab } }
    ignore: true
    reason: Rebuilt every night

  - match: { names: ["db-*"], tags: { env: prod } }
    restoreAfterDeploys: true
    checks:
      lost-rules: { action: restore }
    reason: A database must never lose its clients

  - match: { groupIds: [sg-0123456789abcdef0] }
    mode: alert
    reason: Moving to the new VPN by hand
    until: 2027-03-31
