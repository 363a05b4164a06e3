email: oncall@example.com
organization:
  id: o-a1b2c3d4e5
  regions: [us-east-1, eu-west-1] # the first is the hub's
  units:
    - { id: ou-ab12-prod0001, mode: alert }
    - { id: ou-ab12-test0001 }
  operators:
    - arn:aws:iam::123456789012:role/on-call
