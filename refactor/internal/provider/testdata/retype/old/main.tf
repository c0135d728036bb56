resource "aws_alb" "app" {
  name            = "app"
  subnets         = aws_subnet.main[*].id
  security_groups = [aws_security_group.plain.id]
}

resource "aws_alb_target_group" "app" {
  name     = "app"
  port     = 80
  protocol = "HTTP"
  vpc_id   = aws_vpc.main.id
}

resource "aws_alb_listener" "app" {
  load_balancer_arn = aws_alb.app.arn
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

resource "aws_alb_listener_rule" "app" {
  listener_arn = aws_alb_listener.app.arn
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

resource "aws_s3_bucket_object" "inbox" {
  bucket = aws_s3_bucket.logs.id
  key    = "inbox/"
}

resource "aws_security_group_rule" "https" {
  security_group_id = aws_security_group.plain.id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 443
  to_port           = 443
  cidr_blocks       = ["10.0.0.0/16"]
  description       = "web"
}

resource "aws_security_group_rule" "out" {
  security_group_id = aws_security_group.plain.id
  type              = "egress"
  protocol          = "-1"
  from_port         = 0
  to_port           = 0
  cidr_blocks       = ["10.1.0.0/16"]
}

resource "aws_s3_bucket" "inline" {
  bucket              = "inline"
  policy              = local.public
  acceleration_status = "Enabled"
  acl                 = "private"
  lifecycle_rule {
    id      = "expire"
    enabled = true
    prefix  = "tmp/"
    expiration {
      days = 7
    }
  }
  versioning {
    enabled = true
  }
  server_side_encryption_configuration {
    rule {
      apply_server_side_encryption_by_default {
        sse_algorithm = "AES256"
      }
    }
  }
  cors_rule {
    allowed_methods = ["GET"]
    allowed_origins = ["*"]
  }
  website {
    index_document = "index.html"
  }
}

resource "aws_iam_role" "inline" {
  name                = "inline"
  assume_role_policy  = local.trust
  managed_policy_arns = [aws_iam_policy.read.arn]
  inline_policy {
    name   = "read"
    policy = local.policy
  }
}

resource "aws_route_table" "inline" {
  vpc_id = aws_vpc.main.id
  route {
    cidr_block = "0.0.0.0/0"
    gateway_id = aws_internet_gateway.main.id
  }
}

resource "aws_security_group" "inline" {
  name   = "inline"
  vpc_id = aws_vpc.main.id
  ingress {
    protocol    = "tcp"
    from_port   = 22
    to_port     = 22
    cidr_blocks = ["10.0.0.0/8"]
  }
}

resource "aws_network_acl" "inline" {
  vpc_id = aws_vpc.main.id
  ingress {
    rule_no    = 100
    action     = "allow"
    protocol   = "tcp"
    from_port  = 22
    to_port    = 22
    cidr_block = "10.0.0.0/8"
  }
}

resource "aws_sns_topic" "inline" {
  name   = "inline"
  policy = local.public
}

resource "aws_kms_key" "inline" {
  description = "inline"
  policy      = local.public
}

resource "aws_secretsmanager_secret" "inline" {
  name   = "inline"
  policy = local.public
}
