# AWS: databases, volumes and registries.

resource_type "aws_athena_workgroup" {
  identity = ["name"]
}

resource_type "aws_backup_vault" {
  identity = ["name"]
  derived  = { id = self.name }

  import {
    id   = self.name
    kept = ["name"]
    lost "force_destroy" { default = false }
  }
}

resource_type "aws_db_instance" {
  identity = ["identifier"]

  import {
    id   = self.identifier
    kept = ["allocated_storage", "engine", "identifier", "instance_class", "username"]
    lost "password" {}
    lost "password_wo_version" {}
    lost "manage_master_user_password" {}
    lost "apply_immediately" { default = false }
    lost "skip_final_snapshot" {
      default  = false
      imported = true
    }
    lost "final_snapshot_identifier" {}
    lost "delete_automated_backups" { default = true }
  }
}

resource_type "aws_db_parameter_group" {
  identity = ["name"]
  derived  = { id = self.name }

  import {
    id   = self.name
    kept = ["description", "family", "name", "tags"]
    lost "skip_destroy" { default = false }
  }
}

resource_type "aws_db_subnet_group" {
  identity = ["name"]
  derived  = { id = self.name }

  import {
    id   = self.name
    kept = ["description", "name", "subnet_ids", "tags"]
  }
}

resource_type "aws_docdb_cluster" {
  identity = ["cluster_identifier"]

  import {
    id = self.cluster_identifier
    lost "master_password" {}
    lost "apply_immediately" { default = false }
    lost "skip_final_snapshot" {
      default  = false
      imported = true
    }
    lost "final_snapshot_identifier" {}
  }
}

resource_type "aws_docdb_cluster_instance" {
  identity = ["identifier"]

  import {
    id = self.identifier
    lost "apply_immediately" { default = false }
  }
}

resource_type "aws_docdb_cluster_parameter_group" {
  identity = ["name"]
  derived  = { id = self.name }

  import {
    id = self.name
  }
}

resource_type "aws_dynamodb_table" {
  identity = ["name"]
  derived  = { id = self.name }

  import {
    id   = self.name
    kept = ["attribute", "billing_mode", "hash_key", "name", "range_key", "tags"]
  }
}

resource_type "aws_dynamodb_table_replica" {
  identity = ["global_table_arn"]

  import {
    state_id = self.id
  }
}

resource_type "aws_ebs_volume" {
  generated = true

  import {
    state_id = self.id
    kept     = ["availability_zone", "size", "tags"]
    lost "final_snapshot" { default = false }
  }
}

resource_type "aws_ecr_lifecycle_policy" {
  identity = ["repository"]

  import {
    id   = self.repository
    kept = ["policy", "repository"]
  }
}

resource_type "aws_ecr_repository" {
  identity = ["name"]
  derived  = { id = self.name }

  import {
    id   = self.name
    kept = ["image_scanning_configuration", "image_tag_mutability", "name", "tags"]
    lost "force_delete" { default = false }
  }
}

resource_type "aws_ecr_repository_policy" {
  identity = ["repository"]

  import {
    id   = self.repository
    kept = ["policy", "repository"]
  }
}

resource_type "aws_efs_file_system" {
  identity  = ["creation_token"]
  generated = true

  import {
    state_id = self.id
    kept     = ["creation_token", "encrypted", "tags"]
  }
}

resource_type "aws_efs_mount_target" {
  identity = ["file_system_id", "subnet_id"]

  import {
    state_id = self.id
    kept     = ["file_system_id", "security_groups", "subnet_id"]
  }
}

resource_type "aws_elasticache_cluster" {
  identity = ["cluster_id"]
}

resource_type "aws_elasticache_parameter_group" {
  identity = ["name"]
  derived  = { id = self.name }

  import {
    id = self.name
  }
}

resource_type "aws_elasticache_replication_group" {
  identity = ["replication_group_id"]

  import {
    id = self.replication_group_id
    lost "auth_token" {}
    lost "apply_immediately" { default = false }
    lost "final_snapshot_identifier" {}
  }
}

resource_type "aws_elasticache_subnet_group" {
  identity = ["name"]
  derived  = { id = self.name }

  import {
    id   = self.name
    kept = ["name", "subnet_ids"]
  }
}

resource_type "aws_glue_catalog_database" {
  identity = ["name", "catalog_id?"]

  import {
    state_id = self.id
    kept     = ["name"]
  }
}

resource_type "aws_glue_catalog_table" {
  identity = ["database_name", "name", "catalog_id?"]

  import {
    state_id = self.id
    kept     = ["database_name", "name"]
  }
}

resource_type "aws_opensearch_domain" {
  identity = ["domain_name"]

  import {
    id = self.domain_name
  }
}

resource_type "aws_rds_cluster" {
  identity = ["cluster_identifier"]
  derived  = { id = self.cluster_identifier }

  import {
    id = self.cluster_identifier
    lost "master_password" {}
    lost "apply_immediately" { default = false }
    lost "skip_final_snapshot" {
      default  = false
      imported = true
    }
    lost "final_snapshot_identifier" {}
  }
}

resource_type "aws_rds_cluster_instance" {
  identity = ["identifier"]
}

resource_type "aws_rds_cluster_parameter_group" {
  identity = ["name"]
  derived  = { id = self.name }

  import {
    id   = self.name
    kept = ["description", "family", "name"]
  }
}

resource_type "aws_volume_attachment" {
  identity = ["volume_id", "instance_id"]

  import {
    id   = "${self.device_name}:${self.volume_id}:${self.instance_id}"
    kept = ["device_name", "instance_id", "volume_id"]
    lost "force_detach" {}
    lost "skip_destroy" { default = false }
    lost "stop_instance_before_detaching" {}
  }
}
