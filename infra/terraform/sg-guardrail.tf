# Written by `sg-guardrail export`, and replaced by the next one. To change a setting, export again.

terraform {
  required_version = ">= 1.3"
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = ">= 6.0"
    }
  }
}

variable "region" {
  description = "The region of a single install. By default the provider's. An organization's regions are in its settings."
  type        = string
  default     = null
}

data "aws_region" "provider" {}

locals {
  manifest        = jsondecode(file("${path.module}/sg-guardrail.json"))
  is_organization = length(local.manifest.regions) > 0
  regions         = local.is_organization ? local.manifest.regions : [var.region != null ? var.region : data.aws_region.provider.region]
  home            = local.regions[0]

  # A stack is updated only when its template's URL changes.
  template_keys = [
    for stack in local.manifest.stacks :
    "${stack.name}-${substr(filesha256("${path.module}/${stack.template}"), 0, 16)}.json"
  ]
  code = [for path in local.manifest.files : path if startswith(path, "code/")]
  uploads = merge(
    {
      for pair in setproduct(local.regions, local.code) :
      "${pair[0]}/${basename(pair[1])}" => { region = pair[0], path = pair[1] }
    },
    {
      for index, stack in local.manifest.stacks :
      "${local.home}/${local.template_keys[index]}" => { region = local.home, path = stack.template }
    },
  )
  template_urls = [
    for upload in [for key in local.template_keys : aws_s3_object.upload["${local.home}/${key}"]] :
    "https://${upload.bucket}.s3.${local.home}.${data.aws_partition.provider.dns_suffix}/${upload.key}"
  ]
}

data "aws_partition" "provider" {}

resource "aws_cloudformation_stack" "code_bucket" {
  for_each = toset(local.regions)

  region        = each.key
  name          = "SgGuardrailCode-${each.key}"
  template_body = file("${path.module}/code-bucket.template.json")

  lifecycle {
    precondition {
      condition     = !local.is_organization || var.region == null
      error_message = "region does not apply to an organization. Change organization.regions, and export again."
    }
  }
}

resource "aws_s3_object" "upload" {
  for_each = local.uploads

  region = each.value.region
  bucket = aws_cloudformation_stack.code_bucket[each.value.region].outputs["CodeBucketName"]
  key    = basename(each.key)
  source = "${path.module}/${each.value.path}"

  lifecycle {
    # The earlier code then goes only after the stacks have moved off it. An update that rolls back still finds it.
    create_before_destroy = true
    # The name is unknown while its stack is updated. Replacing an object under the same key would delete it.
    ignore_changes = [bucket]
  }
}

# The install, or an organization's hub.
resource "aws_cloudformation_stack" "main" {
  region       = local.home
  name         = local.manifest.stacks[0].name
  template_url = local.template_urls[0]
  capabilities = ["CAPABILITY_IAM"]

  depends_on = [aws_s3_object.upload]
}

resource "aws_cloudformation_stack" "rollout" {
  count = local.is_organization ? 1 : 0

  region       = local.home
  name         = local.manifest.stacks[count.index + 1].name
  template_url = local.template_urls[count.index + 1]

  timeouts {
    create = "6h"
    update = "6h"
    delete = "6h"
  }

  depends_on = [aws_s3_object.upload, aws_cloudformation_stack.main]
}

output "control_function_name" {
  description = "Whoever may invoke it may change the rules of any group. Null for an organization."
  value       = lookup(aws_cloudformation_stack.main.outputs, "ControlFunctionName", null)
}

output "reader_function_name" {
  description = "Answers the requests that change nothing. Null for an organization."
  value       = lookup(aws_cloudformation_stack.main.outputs, "ReaderFunctionName", null)
}

output "overview_function_name" {
  description = "Answers status --org. Null for a single install."
  value       = lookup(aws_cloudformation_stack.main.outputs, "OverviewFunctionName", null)
}

output "alert_topic_arn" {
  description = "Gets every alert and alarm."
  value       = aws_cloudformation_stack.main.outputs["AlertTopicArn"]
}

output "bucket_name" {
  description = "The bucket that outlives the stack. Give it to a later install as existingBucket."
  value       = aws_cloudformation_stack.main.outputs[local.is_organization ? "HubBucketName" : "SnapshotBucketName"]
}
