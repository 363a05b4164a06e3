node_modules/.bin/sg-guardrail export --format cloudformation --policy guardrail.yaml --out sg-guardrail >deploy.sh
sh -e deploy.sh
