resource "aws_vpc" "app" {
  cidr_block           = "10.0.0.0/16"
  enable_dns_hostnames = true
  enable_dns_support   = true
  instance_tenancy     = "default"
  tags                 = { Team = "app" }
}

resource "aws_subnet" "app" {
  vpc_id                  = aws_vpc.app.id
  cidr_block              = "10.0.1.0/24"
  availability_zone       = "us-east-1a"
  map_public_ip_on_launch = true
  tags                    = { Team = "app" }
}

resource "aws_subnet" "b" {
  vpc_id            = aws_vpc.app.id
  cidr_block        = "10.0.2.0/24"
  availability_zone = "us-east-1b"
}

resource "aws_internet_gateway" "app" {
  vpc_id = aws_vpc.app.id
  tags   = { Team = "app" }
}

resource "aws_egress_only_internet_gateway" "app" {
  vpc_id = aws_vpc.app.id
}

resource "aws_eip" "app" {
  domain = "vpc"
  tags   = { Team = "app" }
}

resource "aws_route_table" "app" {
  vpc_id = aws_vpc.app.id
  tags   = { Team = "app" }
}

resource "aws_route" "app" {
  route_table_id         = aws_route_table.app.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.app.id
}

resource "aws_route_table_association" "app" {
  route_table_id = aws_route_table.app.id
  subnet_id      = aws_subnet.app.id
}

resource "aws_network_acl" "app" {
  vpc_id = aws_vpc.app.id
  tags   = { Team = "app" }
}

resource "aws_network_acl_rule" "app" {
  network_acl_id = aws_network_acl.app.id
  rule_number    = 100
  protocol       = "6"
  rule_action    = "allow"
  cidr_block     = "10.0.0.0/8"
  from_port      = 443
  to_port        = 443
}

resource "aws_network_acl_rule" "named" {
  network_acl_id = aws_network_acl.app.id
  rule_number    = 110
  egress         = true
  protocol       = "tcp"
  rule_action    = "allow"
  cidr_block     = "10.0.0.0/8"
  from_port      = 443
  to_port        = 443
}

resource "aws_security_group" "app" {
  name        = "app"
  description = "app"
  vpc_id      = aws_vpc.app.id
  tags        = { Team = "app" }
}

resource "aws_security_group" "inline" {
  name_prefix            = "inline-"
  vpc_id                 = aws_vpc.app.id
  revoke_rules_on_delete = true
  ingress {
    protocol    = "tcp"
    from_port   = 22
    to_port     = 22
    cidr_blocks = ["10.0.0.0/8"]
  }
  egress {
    protocol    = "-1"
    from_port   = 0
    to_port     = 0
    cidr_blocks = ["0.0.0.0/0"]
  }
}

resource "aws_security_group_rule" "app" {
  security_group_id = aws_security_group.app.id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 443
  to_port           = 443
  cidr_blocks       = ["192.0.2.0/24", "198.51.100.0/24"]
  description       = "offices"
}

resource "aws_security_group_rule" "all" {
  security_group_id = aws_security_group.app.id
  type              = "egress"
  protocol          = "-1"
  from_port         = 0
  to_port           = 0
  cidr_blocks       = ["0.0.0.0/0"]
}

resource "aws_security_group_rule" "self" {
  security_group_id = aws_security_group.app.id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 81
  to_port           = 81
  self              = true
}

resource "aws_security_group_rule" "peer" {
  security_group_id        = aws_security_group.app.id
  type                     = "ingress"
  protocol                 = "tcp"
  from_port                = 82
  to_port                  = 82
  source_security_group_id = aws_security_group.inline.id
}

resource "aws_security_group" "rules" {
  name   = "rules"
  vpc_id = aws_vpc.app.id
}

resource "aws_vpc_security_group_ingress_rule" "app" {
  security_group_id = aws_security_group.rules.id
  ip_protocol       = "tcp"
  from_port         = 80
  to_port           = 80
  cidr_ipv4         = "10.0.0.0/8"
  description       = "web"
  tags              = { Team = "app" }
}

resource "aws_vpc_security_group_egress_rule" "app" {
  security_group_id = aws_security_group.rules.id
  ip_protocol       = "tcp"
  from_port         = 80
  to_port           = 80
  cidr_ipv4         = "10.0.0.0/8"
  description       = "web"
  tags              = { Team = "app" }
}

resource "aws_vpc_endpoint" "app" {
  vpc_id       = aws_vpc.app.id
  service_name = "com.amazonaws.us-east-1.s3"
  tags         = { Team = "app" }
}

resource "aws_vpc_dhcp_options" "app" {
  domain_name = "example.com"
}

resource "aws_vpc_dhcp_options_association" "app" {
  vpc_id          = aws_vpc.app.id
  dhcp_options_id = aws_vpc_dhcp_options.app.id
}

resource "aws_customer_gateway" "app" {
  bgp_asn    = 65000
  ip_address = "192.0.2.1"
  type       = "ipsec.1"
  tags       = { Team = "app" }
}

resource "aws_vpn_gateway" "app" {
  vpc_id = aws_vpc.app.id
  tags   = { Team = "app" }
}

resource "aws_flow_log" "app" {
  vpc_id               = aws_vpc.app.id
  traffic_type         = "ALL"
  log_destination_type = "s3"
  log_destination      = aws_s3_bucket.app.arn
}

resource "aws_lb" "app" {
  name               = "app"
  internal           = false
  load_balancer_type = "application"
  subnets            = [aws_subnet.app.id, aws_subnet.b.id]
  security_groups    = [aws_security_group.app.id]
  tags               = { Team = "app" }
}

resource "aws_lb_target_group" "app" {
  name     = "app"
  port     = 80
  protocol = "HTTP"
  vpc_id   = aws_vpc.app.id
  tags     = { Team = "app" }
}

resource "aws_alb_target_group" "app" {
  name     = "old"
  port     = 80
  protocol = "HTTP"
  vpc_id   = aws_vpc.app.id
  tags     = { Team = "app" }
}

resource "aws_lb_listener" "app" {
  load_balancer_arn = aws_lb.app.arn
  port              = 80
  protocol          = "HTTP"
  default_action {
    type = "fixed-response"
    fixed_response {
      content_type = "text/plain"
      status_code  = "404"
    }
  }
}

resource "aws_lb_listener_rule" "app" {
  listener_arn = aws_lb_listener.app.arn
  priority     = 10
  action {
    type = "fixed-response"
    fixed_response {
      content_type = "text/plain"
      status_code  = "200"
    }
  }
  condition {
    path_pattern {
      values = ["/a"]
    }
  }
}

resource "aws_route53_zone" "app" {
  name    = "example.com"
  comment = "app"
  tags    = { Team = "app" }
}

resource "aws_route53_record" "app" {
  zone_id = aws_route53_zone.app.zone_id
  name    = "www.example.com"
  type    = "A"
  ttl     = 60
  records = ["192.0.2.1"]
}

resource "aws_route53_record" "weighted" {
  zone_id         = aws_route53_zone.app.zone_id
  name            = "api"
  type            = "A"
  ttl             = 60
  records         = ["192.0.2.1"]
  set_identifier  = "blue"
  allow_overwrite = true
  weighted_routing_policy {
    weight = 1
  }
}

resource "aws_route53_record" "dotted" {
  zone_id = aws_route53_zone.app.zone_id
  name    = "Mail.example.com."
  type    = "TXT"
  ttl     = 60
  records = ["a"]
}

resource "aws_route53_health_check" "app" {
  type              = "HTTP"
  fqdn              = "example.com"
  port              = 80
  resource_path     = "/"
  request_interval  = 30
  failure_threshold = 3
}

resource "aws_cloudfront_origin_access_control" "app" {
  name                              = "app"
  origin_access_control_origin_type = "s3"
  signing_behavior                  = "always"
  signing_protocol                  = "sigv4"
}

resource "aws_service_discovery_private_dns_namespace" "app" {
  name = "app.internal"
  vpc  = aws_vpc.app.id
}

resource "aws_service_discovery_service" "app" {
  name = "app"
  dns_config {
    namespace_id = aws_service_discovery_private_dns_namespace.app.id
    dns_records {
      type = "A"
      ttl  = 10
    }
  }
}

resource "aws_wafv2_ip_set" "app" {
  name               = "app"
  scope              = "REGIONAL"
  ip_address_version = "IPV4"
  addresses          = ["192.0.2.0/24"]
}

resource "aws_wafv2_regex_pattern_set" "app" {
  name  = "app"
  scope = "REGIONAL"
  regular_expression {
    regex_string = "a"
  }
}

resource "aws_wafv2_web_acl" "app" {
  name  = "app"
  scope = "REGIONAL"
  default_action {
    allow {}
  }
  visibility_config {
    cloudwatch_metrics_enabled = false
    metric_name                = "app"
    sampled_requests_enabled   = false
  }
}

resource "aws_wafv2_web_acl_association" "app" {
  web_acl_arn  = aws_wafv2_web_acl.app.arn
  resource_arn = aws_lb.app.arn
}

resource "aws_wafv2_web_acl_logging_configuration" "app" {
  resource_arn            = aws_wafv2_web_acl.app.arn
  log_destination_configs = [aws_cloudwatch_log_group.app.arn]
}
