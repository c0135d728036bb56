resource "aws_cloudwatch_log_group" "app" {
  name              = "/app"
  retention_in_days = 30
  kms_key_id        = aws_kms_key.app.arn
  tags              = { Team = "app" }
}

resource "aws_cloudwatch_log_group" "elsewhere" {
  name         = "/app"
  region       = "eu-west-1"
  skip_destroy = true
}

resource "aws_cloudwatch_log_stream" "app" {
  name           = "app"
  log_group_name = aws_cloudwatch_log_group.app.name
}

resource "aws_cloudwatch_log_metric_filter" "app" {
  name           = "app"
  log_group_name = aws_cloudwatch_log_group.app.name
  pattern        = "ERROR"
  metric_transformation {
    name      = "errors"
    namespace = "app"
    value     = "1"
  }
}

resource "aws_cloudwatch_log_resource_policy" "app" {
  policy_name     = "app"
  policy_document = local.public
}

resource "aws_cloudwatch_event_bus" "app" {
  name = "app"
  tags = { Team = "app" }
}

resource "aws_cloudwatch_event_rule" "app" {
  name                = "app"
  description         = "app"
  schedule_expression = "rate(1 hour)"
  tags                = { Team = "app" }
}

resource "aws_cloudwatch_event_rule" "bus" {
  name           = "bus"
  event_bus_name = aws_cloudwatch_event_bus.app.name
  event_pattern  = jsonencode({ source = ["app"] })
}

resource "aws_cloudwatch_event_target" "app" {
  rule      = aws_cloudwatch_event_rule.app.name
  target_id = "queue"
  arn       = local.queue
}

resource "aws_cloudwatch_event_target" "bus" {
  rule           = aws_cloudwatch_event_rule.bus.name
  event_bus_name = aws_cloudwatch_event_bus.app.name
  target_id      = "queue"
  arn            = local.queue
}

resource "aws_sns_topic" "app" {
  name         = "app"
  display_name = "app"
  tags         = { Team = "app" }
}

resource "aws_sns_topic" "elsewhere" {
  name   = "app"
  region = "eu-west-1"
}

resource "aws_sns_topic_policy" "app" {
  arn    = aws_sns_topic.app.arn
  policy = local.public
}

resource "aws_sns_topic_subscription" "app" {
  topic_arn = aws_sns_topic.app.arn
  protocol  = "sqs"
  endpoint  = local.queue
}

resource "aws_kinesis_stream" "app" {
  name        = "app"
  shard_count = 1
}

resource "aws_ses_domain_identity" "app" {
  domain = "example.com"
}

resource "aws_lambda_function" "app" {
  function_name = "app"
  role          = aws_iam_role.app.arn
  package_type  = "Image"
  image_uri     = "123456789012.dkr.ecr.us-east-1.amazonaws.com/app:1"
  memory_size   = 256
  image_config {
    command = ["app"]
  }
  timeout = 10
  tags    = { Team = "app" }
}

resource "aws_lambda_permission" "app" {
  function_name = aws_lambda_function.app.function_name
  statement_id  = "topic"
  action        = "lambda:InvokeFunction"
  principal     = "sns.amazonaws.com"
  source_arn    = aws_sns_topic.app.arn
}

resource "aws_lambda_alias" "app" {
  name             = "live"
  function_name    = aws_lambda_function.app.function_name
  function_version = "$LATEST"
}

resource "aws_lambda_event_source_mapping" "app" {
  function_name     = aws_lambda_function.app.arn
  event_source_arn  = aws_kinesis_stream.app.arn
  starting_position = "LATEST"
}

resource "aws_ecs_cluster" "app" {
  name = "app"
  tags = { Team = "app" }
}

resource "aws_ecs_task_definition" "app" {
  family                = "app"
  container_definitions = jsonencode([{ name = "app", image = "app", memory = 128, essential = true }])
  tags                  = { Team = "app" }
}

resource "aws_launch_template" "app" {
  name          = "app"
  instance_type = "t3.micro"
  image_id      = "ami-12c6146b"
}

resource "aws_instance" "app" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  subnet_id     = aws_subnet.app.id
  tags          = { Team = "app" }
}

resource "aws_volume_attachment" "app" {
  device_name = "/dev/sdh"
  volume_id   = aws_ebs_volume.app.id
  instance_id = aws_instance.app.id
}

resource "aws_api_gateway_rest_api" "app" {
  name        = "app"
  description = "app"
}

resource "aws_api_gateway_resource" "app" {
  rest_api_id = aws_api_gateway_rest_api.app.id
  parent_id   = aws_api_gateway_rest_api.app.root_resource_id
  path_part   = "a"
}

resource "aws_api_gateway_method" "app" {
  rest_api_id   = aws_api_gateway_rest_api.app.id
  resource_id   = aws_api_gateway_resource.app.id
  http_method   = "GET"
  authorization = "NONE"
}

resource "aws_api_gateway_integration" "app" {
  rest_api_id = aws_api_gateway_rest_api.app.id
  resource_id = aws_api_gateway_resource.app.id
  http_method = aws_api_gateway_method.app.http_method
  type        = "MOCK"
}

resource "aws_api_gateway_method_response" "app" {
  rest_api_id = aws_api_gateway_rest_api.app.id
  resource_id = aws_api_gateway_resource.app.id
  http_method = aws_api_gateway_method.app.http_method
  status_code = "200"
}

resource "aws_api_gateway_integration_response" "app" {
  rest_api_id = aws_api_gateway_rest_api.app.id
  resource_id = aws_api_gateway_resource.app.id
  http_method = aws_api_gateway_method.app.http_method
  status_code = "200"
  depends_on  = [aws_api_gateway_integration.app]
}

resource "aws_api_gateway_deployment" "app" {
  rest_api_id = aws_api_gateway_integration.app.rest_api_id
}

resource "aws_api_gateway_stage" "app" {
  rest_api_id   = aws_api_gateway_rest_api.app.id
  deployment_id = aws_api_gateway_deployment.app.id
  stage_name    = "live"
}

resource "aws_api_gateway_method_settings" "app" {
  rest_api_id = aws_api_gateway_rest_api.app.id
  stage_name  = aws_api_gateway_stage.app.stage_name
  method_path = "*/*"
  settings {
    metrics_enabled = true
  }
}

resource "aws_api_gateway_gateway_response" "app" {
  rest_api_id   = aws_api_gateway_rest_api.app.id
  response_type = "UNAUTHORIZED"
  status_code   = "401"
}

resource "aws_api_gateway_usage_plan" "app" {
  name = "app"
}

resource "aws_api_gateway_domain_name" "app" {
  domain_name     = "api.example.com"
  certificate_arn = aws_acm_certificate.app.arn
}

resource "aws_api_gateway_base_path_mapping" "app" {
  api_id      = aws_api_gateway_rest_api.app.id
  domain_name = aws_api_gateway_domain_name.app.domain_name
  base_path   = "v1"
}

resource "aws_apigatewayv2_api" "app" {
  name          = "app"
  protocol_type = "HTTP"
}

resource "aws_apigatewayv2_route" "app" {
  api_id    = aws_apigatewayv2_api.app.id
  route_key = "GET /a"
}

resource "aws_apigatewayv2_stage" "app" {
  api_id = aws_apigatewayv2_api.app.id
  name   = "live"
}

resource "aws_resourcegroups_group" "app" {
  name = "app"
  resource_query {
    query = jsonencode(local.query)
  }
}
