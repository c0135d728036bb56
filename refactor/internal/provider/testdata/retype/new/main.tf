resource "aws_lb" "app" {
  name            = "app"
  subnets         = aws_subnet.main[*].id
  security_groups = [aws_security_group.plain.id]
}

resource "aws_lb_target_group" "app" {
  name     = "app"
  port     = 80
  protocol = "HTTP"
  vpc_id   = aws_vpc.main.id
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

resource "aws_s3_object" "inbox" {
  bucket = aws_s3_bucket.logs.id
  key    = "inbox/"
}

resource "aws_vpc_security_group_ingress_rule" "https" {
  security_group_id = aws_security_group.plain.id
  ip_protocol       = "tcp"
  from_port         = 443
  to_port           = 443
  cidr_ipv4         = "10.0.0.0/16"
  description       = "web"
}

resource "aws_vpc_security_group_egress_rule" "out" {
  security_group_id = aws_security_group.plain.id
  ip_protocol       = "-1"
  cidr_ipv4         = "10.1.0.0/16"
}

resource "aws_s3_bucket" "inline" {
  bucket = "inline"
}

resource "aws_s3_bucket_policy" "inline" {
  bucket = aws_s3_bucket.inline.id
  policy = local.public
}

resource "aws_s3_bucket_accelerate_configuration" "inline" {
  bucket = aws_s3_bucket.inline.id
  status = "Enabled"
}

resource "aws_s3_bucket_acl" "inline" {
  bucket = aws_s3_bucket.inline.id
  acl    = "private"
}

resource "aws_s3_bucket_versioning" "inline" {
  bucket = aws_s3_bucket.inline.id
  versioning_configuration {
    status = "Enabled"
  }
}

resource "aws_s3_bucket_server_side_encryption_configuration" "inline" {
  bucket = aws_s3_bucket.inline.id
  rule {
    apply_server_side_encryption_by_default {
      sse_algorithm = "AES256"
    }
  }
}

resource "aws_s3_bucket_cors_configuration" "inline" {
  bucket = aws_s3_bucket.inline.id
  cors_rule {
    allowed_methods = ["GET"]
    allowed_origins = ["*"]
  }
}

resource "aws_s3_bucket_website_configuration" "inline" {
  bucket = aws_s3_bucket.inline.id
  index_document {
    suffix = "index.html"
  }
}

resource "aws_iam_role" "inline" {
  name               = "inline"
  assume_role_policy = local.trust
}

resource "aws_iam_role_policy_attachment" "inline" {
  role       = aws_iam_role.inline.name
  policy_arn = aws_iam_policy.read.arn
}

resource "aws_iam_role_policy" "inline" {
  name   = "read"
  role   = aws_iam_role.inline.id
  policy = local.policy
}

resource "aws_route_table" "inline" {
  vpc_id = aws_vpc.main.id
}

resource "aws_route" "inline" {
  route_table_id         = aws_route_table.inline.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.main.id
}

resource "aws_security_group" "inline" {
  name   = "inline"
  vpc_id = aws_vpc.main.id
}

resource "aws_security_group_rule" "inline" {
  type              = "ingress"
  security_group_id = aws_security_group.inline.id
  protocol          = "tcp"
  from_port         = 22
  to_port           = 22
  cidr_blocks       = ["10.0.0.0/8"]
}

resource "aws_network_acl" "inline" {
  vpc_id = aws_vpc.main.id
}

resource "aws_network_acl_rule" "inline" {
  network_acl_id = aws_network_acl.inline.id
  rule_number    = 100
  rule_action    = "allow"
  egress         = false
  protocol       = "tcp"
  from_port      = 22
  to_port        = 22
  cidr_block     = "10.0.0.0/8"
}

resource "aws_sns_topic" "inline" {
  name = "inline"
}

resource "aws_sns_topic_policy" "inline" {
  arn    = aws_sns_topic.inline.arn
  policy = local.public
}

resource "aws_kms_key" "inline" {
  description = "inline"
}

resource "aws_kms_key_policy" "inline" {
  key_id = aws_kms_key.inline.id
  policy = local.public
}

resource "aws_secretsmanager_secret" "inline" {
  name = "inline"
}

resource "aws_secretsmanager_secret_policy" "inline" {
  secret_arn = aws_secretsmanager_secret.inline.arn
  policy     = local.public
}

resource "aws_s3_bucket_lifecycle_configuration" "inline" {
  bucket = aws_s3_bucket.inline.id
  rule {
    id     = "expire"
    status = "Enabled"
    filter {
      prefix = "tmp/"
    }
    expiration {
      days = 7
    }
  }
}
