# After: node_modules/.bin/sg-guardrail export --format terraform --policy guardrail.yaml --out sg-guardrail
module "sg_guardrail" {
  source = "./sg-guardrail"
}

output "alert_topic_arn" {
  value = module.sg_guardrail.alert_topic_arn
}
