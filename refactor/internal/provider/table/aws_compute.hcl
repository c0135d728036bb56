# AWS: functions, containers and instances.

resource_type "aws_appautoscaling_policy" {
  identity = ["service_namespace", "resource_id", "scalable_dimension", "name"]

  import {
    id = "${self.service_namespace}/${self.resource_id}/${self.scalable_dimension}/${self.name}"
  }
}

resource_type "aws_appautoscaling_target" {
  identity = ["service_namespace", "resource_id", "scalable_dimension"]

  import {
    id = "${self.service_namespace}/${self.resource_id}/${self.scalable_dimension}"
  }
}

resource_type "aws_autoscaling_group" {
  identity = ["name"]
  derived  = { id = self.name }

  import {
    id = self.name
    lost "force_delete" { default = false }
    lost "force_delete_warm_pool" { default = false }
    lost "ignore_failed_scaling_activities" { default = false }
    lost "wait_for_capacity_timeout" {
      default  = "10m"
      imported = null
    }
    lost "initial_lifecycle_hook" { replaces = true }
    lost "instance_refresh" {}
  }
}

resource_type "aws_codebuild_project" {
  identity = ["name"]
}

resource_type "aws_codebuild_source_credential" {
  identity = ["server_type", "auth_type"]

  import {
    state_id = self.arn
    lost "token" { replaces = true }
    lost "user_name" { replaces = true }
  }
}

resource_type "aws_ec2_tag" {
  identity = ["resource_id", "key"]
}

resource_type "aws_ecs_cluster" {
  identity = ["name"]

  import {
    id   = self.name
    kept = ["name", "tags"]
  }
}

resource_type "aws_ecs_service" {
  identity = ["name", "cluster?"]

  import {
    id = "${regex("[^/]+$", self.cluster)}/${self.name}"
    lost "wait_for_steady_state" { default = false }
    lost "force_new_deployment" {}
    lost "force_delete" { default = false }
  }
}

resource_type "aws_ecs_task_definition" {
  overlooked = { "container_definitions.portMappings.protocol" = ["tcp"] }

  identity = ["family"]

  import {
    state_id = self.arn
    kept     = ["container_definitions", "family", "tags"]
    lost "skip_destroy" { default = false }
  }
}

resource_type "aws_eks_access_entry" {
  identity = ["cluster_name", "principal_arn"]

  import {
    id = "${self.cluster_name}:${self.principal_arn}"
  }
}

resource_type "aws_eks_access_policy_association" {
  identity = ["cluster_name", "principal_arn", "policy_arn"]

  import {
    id = "${self.cluster_name}#${self.principal_arn}#${self.policy_arn}"
  }
}

resource_type "aws_eks_addon" {
  identity = ["cluster_name", "addon_name"]

  import {
    id = "${self.cluster_name}:${self.addon_name}"
    lost "preserve" {}
    lost "resolve_conflicts_on_create" {}
    lost "resolve_conflicts_on_update" {}
  }
}

resource_type "aws_eks_cluster" {
  identity = ["name"]
  derived  = { id = self.name }

  import {
    id   = self.name
    kept = ["name", "role_arn", "vpc_config"]
  }
}

resource_type "aws_eks_fargate_profile" {
  identity = ["cluster_name", "fargate_profile_name"]
}

resource_type "aws_eks_node_group" {
  identity = ["cluster_name", "node_group_name"]

  import {
    id = "${self.cluster_name}:${self.node_group_name}"
    lost "force_update_version" {}
  }
}

resource_type "aws_eks_pod_identity_association" {
  identity = ["cluster_name", "namespace", "service_account"]
}

resource_type "aws_instance" {
  generated = true

  import {
    state_id = self.id
    kept     = ["ami", "instance_type", "subnet_id", "tags"]
    lost "user_data_replace_on_change" { default = false }
  }
}

resource_type "aws_key_pair" {
  identity = ["key_name"]
}

resource_type "aws_lambda_alias" {
  identity = ["function_name", "name"]

  import {
    id   = "${self.function_name}/${self.name}"
    kept = ["function_name", "function_version", "name"]
  }
}

resource_type "aws_lambda_event_source_mapping" {
  identity = ["function_name", "event_source_arn"]

  import {
    state_id = self.uuid
    kept     = ["event_source_arn", "function_name", "starting_position"]
  }
}

resource_type "aws_lambda_function" {
  identity = ["function_name"]
  derived  = { id = self.function_name }

  import {
    id   = self.function_name
    kept = ["function_name", "image_config", "image_uri", "memory_size", "package_type", "role", "tags", "timeout"]
    lost "filename" {}
    lost "s3_bucket" {}
    lost "s3_key" {}
    lost "s3_object_version" {}
    lost "source_code_hash" {}
    lost "publish" { default = false }
    lost "skip_destroy" { default = false }
  }
}

resource_type "aws_lambda_function_url" {
  identity = ["function_name", "qualifier?"]
}

resource_type "aws_lambda_permission" {
  identity = ["function_name", "statement_id", "qualifier?"]

  import {
    id   = "${self.function_name}${self.qualifier == null || self.qualifier == "" ? "" : ":${self.qualifier}"}/${self.statement_id}"
    kept = ["action", "function_name", "principal", "source_arn", "statement_id"]
  }
}

resource_type "aws_launch_template" {
  identity = ["name"]

  import {
    state_id = self.id
    kept     = ["image_id", "instance_type", "name"]
    lost "update_default_version" {}
  }
}
