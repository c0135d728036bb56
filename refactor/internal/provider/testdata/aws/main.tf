terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.46" }
  }
}

provider "aws" {
  region                  = "us-east-1"
  s3_use_path_style       = true
  skip_metadata_api_check = true
  max_retries             = 1
}

locals {
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "*" }]
  })
  public = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Principal = "*", Action = "*", Resource = "*" }]
  })
  trust = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }]
  })
  queue = "arn:aws:sqs:us-east-1:123456789012:app"
  query = { ResourceTypeFilters = ["AWS::AllSupported"], TagFilters = [{ Key = "Team", Values = ["app"] }] }
}
