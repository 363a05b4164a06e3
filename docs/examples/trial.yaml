mode: alert
email: oncall@example.com
