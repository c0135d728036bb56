resource "aws_iam_service_linked_role" "app" {
  aws_service_name = "autoscaling.amazonaws.com"
}

resource "aws_db_instance" "app" {
  identifier          = "app"
  engine              = "postgres"
  instance_class      = "db.t3.micro"
  allocated_storage   = 20
  username            = "app"
  password            = "example-only"
  skip_final_snapshot = true
}

resource "aws_s3_bucket" "locked" {
  bucket              = "example-locked"
  object_lock_enabled = true
}

resource "aws_s3_bucket_object_lock_configuration" "app" {
  bucket = aws_s3_bucket.locked.id
  rule {
    default_retention {
      mode = "GOVERNANCE"
      days = 1
    }
  }
}

resource "aws_s3_bucket_replication_configuration" "app" {
  bucket = aws_s3_bucket_versioning.app.bucket
  role   = aws_iam_role.app.arn
  rule {
    id       = "all"
    status   = "Enabled"
    priority = 1
    filter {}
    delete_marker_replication {
      status = "Disabled"
    }
    destination {
      bucket = aws_s3_bucket.locked.arn
    }
  }
}

resource "aws_vpc" "second" {
  cidr_block = "10.1.0.0/16"
}

resource "aws_default_security_group" "app" {
  vpc_id = aws_vpc.second.id
}

resource "aws_glue_catalog_table" "app" {
  name          = "app"
  database_name = aws_glue_catalog_database.app.name
}

resource "aws_ses_domain_dkim" "app" {
  domain = aws_ses_domain_identity.app.domain
}

resource "aws_eks_cluster" "app" {
  name     = "app"
  role_arn = aws_iam_role.app.arn
  vpc_config {
    subnet_ids = [aws_subnet.app.id, aws_subnet.b.id]
  }
}

resource "aws_lb_target_group_attachment" "app" {
  target_group_arn = aws_lb_target_group.app.arn
  target_id        = aws_instance.app.id
  port             = 80
}
