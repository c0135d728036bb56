resource "aws_s3_bucket" "app" {
  bucket = "example-app"
}

resource "aws_s3_bucket" "logs" {
  bucket_prefix = "logs-"
  force_destroy = true
}

resource "aws_s3_bucket_policy" "app" {
  bucket = aws_s3_bucket.app.id
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Principal = "*", Action = "s3:*", Resource = "arn:aws:s3:::example-app/*" }] })
}

resource "aws_s3_bucket_versioning" "app" {
  bucket = aws_s3_bucket.app.id
  versioning_configuration {
    status = "Enabled"
  }
}

resource "aws_s3_bucket_server_side_encryption_configuration" "app" {
  bucket = aws_s3_bucket.app.id
  rule {
    apply_server_side_encryption_by_default {
      sse_algorithm = "AES256"
    }
  }
}

resource "aws_s3_bucket_public_access_block" "app" {
  bucket                  = aws_s3_bucket.app.id
  block_public_acls       = true
  block_public_policy     = false
  ignore_public_acls      = true
  restrict_public_buckets = false
}

resource "aws_s3_bucket_ownership_controls" "app" {
  bucket = aws_s3_bucket.app.id
  rule {
    object_ownership = "ObjectWriter"
  }
}

resource "aws_s3_bucket_acl" "app" {
  bucket = aws_s3_bucket.logs.id
  acl    = "log-delivery-write"
}

resource "aws_s3_bucket_logging" "app" {
  bucket        = aws_s3_bucket.app.id
  target_bucket = aws_s3_bucket_acl.app.bucket
  target_prefix = "app/"
}

resource "aws_s3_bucket_cors_configuration" "app" {
  bucket = aws_s3_bucket.app.id
  cors_rule {
    allowed_methods = ["GET"]
    allowed_origins = ["*"]
  }
}

resource "aws_s3_bucket_website_configuration" "app" {
  bucket = aws_s3_bucket.app.id
  index_document {
    suffix = "index.html"
  }
}

resource "aws_s3_bucket_lifecycle_configuration" "app" {
  bucket = aws_s3_bucket.app.id
  rule {
    id     = "old"
    status = "Enabled"
    filter {
      prefix = "old/"
    }
    expiration {
      days = 30
    }
  }
}

resource "aws_s3_bucket_notification" "app" {
  bucket = aws_s3_bucket.app.id
  queue {
    queue_arn = local.queue
    events    = ["s3:ObjectRemoved:*"]
  }
}

resource "aws_s3_bucket_accelerate_configuration" "app" {
  bucket = aws_s3_bucket.app.id
  status = "Enabled"
}

resource "aws_s3_object" "app" {
  bucket = aws_s3_bucket.logs.id
  key    = "inbox/"
}

resource "aws_s3_object" "text" {
  bucket       = aws_s3_bucket.logs.id
  key          = "a.txt"
  content      = "a"
  content_type = "text/plain"
  tags         = { Team = "app" }
}

resource "aws_s3_bucket_object" "app" {
  bucket = aws_s3_bucket.logs.id
  key    = "outbox/"
}

resource "aws_dynamodb_table" "app" {
  name         = "app"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"
  range_key    = "at"
  attribute {
    name = "id"
    type = "S"
  }
  attribute {
    name = "at"
    type = "N"
  }
  tags = { Team = "app" }
}

resource "aws_ecr_repository" "app" {
  name                 = "app"
  image_tag_mutability = "IMMUTABLE"
  force_delete         = true
  image_scanning_configuration {
    scan_on_push = true
  }
  tags = { Team = "app" }
}

resource "aws_ecr_repository" "plain" {
  name         = "plain"
  force_delete = false
}

resource "aws_ecr_repository_policy" "app" {
  repository = aws_ecr_repository.app.name
  policy     = jsonencode({ Version = "2012-10-17", Statement = [{ Sid = "Pull", Effect = "Allow", Principal = "*", Action = "ecr:BatchGetImage" }] })
}

resource "aws_ecr_lifecycle_policy" "app" {
  repository = aws_ecr_repository.app.name
  policy     = jsonencode({ rules = [{ rulePriority = 1, selection = { tagStatus = "any", countType = "imageCountMoreThan", countNumber = 9 }, action = { type = "expire" } }] })
}

resource "aws_efs_file_system" "app" {
  creation_token = "app"
  encrypted      = true
  tags           = { Team = "app" }
}

resource "aws_efs_mount_target" "app" {
  file_system_id  = aws_efs_file_system.app.id
  subnet_id       = aws_subnet.app.id
  security_groups = [aws_security_group.app.id]
}

resource "aws_ebs_volume" "app" {
  availability_zone = "us-east-1a"
  size              = 8
  tags              = { Team = "app" }
}

resource "aws_db_subnet_group" "app" {
  name        = "app"
  description = "app"
  subnet_ids  = [aws_subnet.app.id, aws_subnet.b.id]
  tags        = { Team = "app" }
}

resource "aws_db_parameter_group" "app" {
  name        = "app"
  family      = "postgres16"
  description = "app"
  tags        = { Team = "app" }
}

resource "aws_rds_cluster_parameter_group" "app" {
  name        = "app"
  family      = "aurora-postgresql16"
  description = "app"
}

resource "aws_elasticache_subnet_group" "app" {
  name       = "app"
  subnet_ids = [aws_subnet.app.id]
}

resource "aws_backup_vault" "app" {
  name = "app"
}

resource "aws_glue_catalog_database" "app" {
  name = "app"
}
