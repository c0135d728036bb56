# AWS: S3.

resource_type "aws_s3_bucket" {
  identity = ["bucket"]
  derived  = { id = self.bucket }

  import {
    id   = self.bucket
    kept = ["bucket", "bucket_prefix", "object_lock_enabled"]
    lost "force_destroy" { default = false }
    lost "acl" {}
  }

  inline "acl" "aws_s3_bucket_acl" {
    arguments = {
      bucket = self.bucket
      acl    = self.acl
    }
  }

  inline "versioning" "aws_s3_bucket_versioning" {
    when      = self.versioning[0].enabled == true
    arguments = { bucket = self.bucket }
  }

  inline "acceleration_status" "aws_s3_bucket_accelerate_configuration" {
    arguments = { bucket = self.bucket }
  }

  inline "cors_rule" "aws_s3_bucket_cors_configuration" {
    arguments = { bucket = self.bucket }
  }

  inline "grant" "aws_s3_bucket_acl" {
    arguments = { bucket = self.bucket }
  }

  inline "lifecycle_rule" "aws_s3_bucket_lifecycle_configuration" {
    arguments = { bucket = self.bucket }
  }

  inline "logging" "aws_s3_bucket_logging" {
    arguments = { bucket = self.bucket }
  }

  inline "policy" "aws_s3_bucket_policy" {
    arguments = { bucket = self.bucket }
  }

  inline "replication_configuration" "aws_s3_bucket_replication_configuration" {
    arguments = { bucket = self.bucket }
  }

  inline "request_payer" "aws_s3_bucket_request_payment_configuration" {
    arguments = { bucket = self.bucket }
  }

  inline "server_side_encryption_configuration" "aws_s3_bucket_server_side_encryption_configuration" {
    arguments = { bucket = self.bucket }
  }

  inline "website" "aws_s3_bucket_website_configuration" {
    arguments = { bucket = self.bucket }
  }

  inline "object_lock_configuration" "aws_s3_bucket_object_lock_configuration" {
    when      = length(self.object_lock_configuration[0].rule) > 0
    arguments = { bucket = self.bucket }
  }
}

resource_type "aws_s3_bucket_accelerate_configuration" {
  identity = ["bucket"]

  import {
    id   = "${self.bucket}${self.expected_bucket_owner == null || self.expected_bucket_owner == "" ? "" : ",${self.expected_bucket_owner}"}"
    kept = ["bucket", "status"]
  }
}

resource_type "aws_s3_bucket_acl" {
  identity = ["bucket"]

  import {
    id   = "${self.bucket}${self.expected_bucket_owner == null || self.expected_bucket_owner == "" ? "" : ",${self.expected_bucket_owner}"}${self.acl == null || self.acl == "" ? "" : ",${self.acl}"}"
    kept = ["acl", "bucket"]
  }
}

resource_type "aws_s3_bucket_cors_configuration" {
  identity = ["bucket"]

  import {
    id   = "${self.bucket}${self.expected_bucket_owner == null || self.expected_bucket_owner == "" ? "" : ",${self.expected_bucket_owner}"}"
    kept = ["bucket", "cors_rule"]
  }
}

resource_type "aws_s3_bucket_lifecycle_configuration" {
  identity = ["bucket"]

  import {
    id   = "${self.bucket}${self.expected_bucket_owner == null || self.expected_bucket_owner == "" ? "" : ",${self.expected_bucket_owner}"}"
    kept = ["bucket", "rule"]
  }
}

resource_type "aws_s3_bucket_logging" {
  identity = ["bucket"]

  import {
    id   = "${self.bucket}${self.expected_bucket_owner == null || self.expected_bucket_owner == "" ? "" : ",${self.expected_bucket_owner}"}"
    kept = ["bucket", "target_bucket", "target_prefix"]
  }
}

resource_type "aws_s3_bucket_notification" {
  identity = ["bucket"]
  derived  = { id = self.bucket }

  import {
    id   = self.bucket
    kept = ["bucket", "queue"]
  }
}

resource_type "aws_s3_bucket_object" {
  identity = ["bucket", "key"]

  import {
    id   = "${self.bucket}/${self.key}"
    kept = ["bucket", "key"]
    lost "acl" {
      default  = "private"
      imported = null
    }
    lost "content" {}
    lost "content_base64" {}
    lost "source" {}
    lost "source_hash" {}
    lost "force_destroy" { default = false }
  }

  successor "aws_s3_object" {}
}

resource_type "aws_s3_bucket_object_lock_configuration" {
  identity = ["bucket"]

  import {
    id   = "${self.bucket}${self.expected_bucket_owner == null || self.expected_bucket_owner == "" ? "" : ",${self.expected_bucket_owner}"}"
    kept = ["bucket", "rule"]
  }
}

resource_type "aws_s3_bucket_ownership_controls" {
  identity = ["bucket"]
  derived  = { id = self.bucket }

  import {
    id   = self.bucket
    kept = ["bucket", "rule"]
  }
}

resource_type "aws_s3_bucket_policy" {
  identity = ["bucket"]
  derived  = { id = self.bucket }

  import {
    id   = self.bucket
    kept = ["bucket", "policy"]
  }
}

resource_type "aws_s3_bucket_public_access_block" {
  identity = ["bucket"]
  derived  = { id = self.bucket }

  import {
    id   = self.bucket
    kept = ["block_public_acls", "block_public_policy", "bucket", "ignore_public_acls", "restrict_public_buckets"]
  }
}

resource_type "aws_s3_bucket_replication_configuration" {
  identity = ["bucket"]
  derived  = { id = self.bucket }

  import {
    id   = self.bucket
    kept = ["bucket", "role", "rule"]
  }
}

resource_type "aws_s3_bucket_request_payment_configuration" {
  identity = ["bucket"]

  import {
    id = "${self.bucket}${self.expected_bucket_owner == null || self.expected_bucket_owner == "" ? "" : ",${self.expected_bucket_owner}"}"
  }
}

resource_type "aws_s3_bucket_server_side_encryption_configuration" {
  identity = ["bucket"]

  import {
    id   = "${self.bucket}${self.expected_bucket_owner == null || self.expected_bucket_owner == "" ? "" : ",${self.expected_bucket_owner}"}"
    kept = ["bucket", "rule"]
  }
}

resource_type "aws_s3_bucket_versioning" {
  identity = ["bucket"]

  import {
    id   = "${self.bucket}${self.expected_bucket_owner == null || self.expected_bucket_owner == "" ? "" : ",${self.expected_bucket_owner}"}"
    kept = ["bucket", "versioning_configuration"]
  }
}

resource_type "aws_s3_bucket_website_configuration" {
  identity = ["bucket"]

  import {
    id   = "${self.bucket}${self.expected_bucket_owner == null || self.expected_bucket_owner == "" ? "" : ",${self.expected_bucket_owner}"}"
    kept = ["bucket", "index_document"]
  }
}

resource_type "aws_s3_object" {
  identity = ["bucket", "key"]

  import {
    id   = "${self.bucket}/${self.key}"
    kept = ["bucket", "content_type", "key", "tags"]
    lost "acl" {}
    lost "content" {}
    lost "content_base64" {}
    lost "source" {}
    lost "source_hash" {}
    lost "force_destroy" { default = false }
  }
}

resource_type "aws_s3vectors_index" {
  identity = ["vector_bucket_name", "index_name"]

  import {
    state_id = self.index_arn
  }
}

resource_type "aws_s3vectors_vector_bucket" {
  identity = ["vector_bucket_name"]

  import {
    state_id = self.vector_bucket_arn
    lost "force_destroy" { default = false }
  }
}
