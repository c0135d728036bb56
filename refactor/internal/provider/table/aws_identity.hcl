# AWS: accounts, identities, keys and secrets.

resource_type "aws_accessanalyzer_analyzer" {
  identity = ["analyzer_name"]
  derived  = { id = self.analyzer_name }

  import {
    id = self.analyzer_name
  }
}

resource_type "aws_account_alternate_contact" {
  identity = ["alternate_contact_type", "account_id?"]
  global   = true

  import {
    id = "${self.account_id == null || self.account_id == "" ? "" : "${self.account_id}/"}${self.alternate_contact_type}"
  }
}

resource_type "aws_acm_certificate" {
  generated = true

  import {
    state_id = self.arn
    kept     = ["domain_name", "subject_alternative_names", "tags", "validation_method"]
    lost "private_key" {}
    lost "certificate_body" {}
    lost "certificate_chain" {}
    lost "early_renewal_duration" {}
  }
}

resource_type "aws_acm_certificate_validation" {
  identity   = ["certificate_arn"]
  importable = false
}

resource_type "aws_budgets_budget" {
  identity = ["name", "account_id?"]
  global   = true

  import {
    id = "${self.account_id}:${self.name}"
  }
}

resource_type "aws_cognito_user_group" {
  identity = ["user_pool_id", "name"]

  import {
    id   = "${self.user_pool_id}/${self.name}"
    kept = ["name", "user_pool_id"]
  }
}

resource_type "aws_cognito_user_pool" {
  import {
    state_id = self.id
    kept     = ["name", "tags"]
  }
}

resource_type "aws_cognito_user_pool_client" {
  generated = true

  import {
    state_id = "${self.user_pool_id}/${self.id}"
    kept     = ["name", "user_pool_id"]
    lost "generate_secret" { replaces = true }
  }
}

resource_type "aws_guardduty_organization_configuration_feature" {
  identity   = ["detector_id", "name"]
  importable = false
}

resource_type "aws_iam_access_key" {
  generated = true
  global    = true
}

resource_type "aws_iam_account_alias" {
  identity = ["account_alias"]
  global   = true

  import {
    id   = self.account_alias
    kept = ["account_alias"]
  }
}

resource_type "aws_iam_group" {
  identity = ["name"]
  global   = true
  derived  = { id = self.name }

  import {
    id   = self.name
    kept = ["name", "path"]
  }
}

resource_type "aws_iam_group_membership" {
  identity   = ["group", "name"]
  global     = true
  importable = false
}

resource_type "aws_iam_group_policy" {
  identity = ["group", "name"]
  global   = true

  import {
    id   = "${self.group}:${self.name}"
    kept = ["group", "name", "policy"]
  }
}

resource_type "aws_iam_group_policy_attachment" {
  identity = ["group", "policy_arn"]
  global   = true

  import {
    id   = "${self.group}/${self.policy_arn}"
    kept = ["group", "policy_arn"]
  }
}

resource_type "aws_iam_instance_profile" {
  identity = ["name"]
  global   = true
  derived  = { id = self.name }

  import {
    id   = self.name
    kept = ["name", "path", "role", "tags"]
  }
}

resource_type "aws_iam_openid_connect_provider" {
  identity = ["url"]
  global   = true

  import {
    state_id = self.arn
    kept     = ["client_id_list", "tags", "thumbprint_list", "url"]
  }
}

resource_type "aws_iam_policy" {
  identity = ["name"]
  global   = true

  import {
    state_id = self.arn
    kept     = ["description", "name", "path", "policy", "tags"]
  }
}

resource_type "aws_iam_policy_attachment" {
  identity   = ["name", "policy_arn"]
  global     = true
  importable = false
}

resource_type "aws_iam_role" {
  identity = ["name"]
  global   = true
  derived  = { id = self.name }

  import {
    id   = self.name
    kept = ["assume_role_policy", "description", "max_session_duration", "name", "name_prefix", "path", "permissions_boundary", "tags"]
    lost "force_detach_policies" { default = false }
  }

  inline "inline_policy" "aws_iam_role_policy" {
    each = true
    arguments = {
      role = self.name
      name = item.name
    }
  }

  inline "managed_policy_arns" "aws_iam_role_policy_attachment" {
    each = true
    arguments = {
      role       = self.name
      policy_arn = item
    }
  }
}

resource_type "aws_iam_role_policy" {
  identity = ["role", "name"]
  global   = true

  import {
    id   = "${self.role}:${self.name}"
    kept = ["name", "policy", "role"]
  }
}

resource_type "aws_iam_role_policy_attachment" {
  identity = ["role", "policy_arn"]
  global   = true

  import {
    id   = "${self.role}/${self.policy_arn}"
    kept = ["policy_arn", "role"]
  }
}

resource_type "aws_iam_service_linked_role" {
  identity = ["aws_service_name", "custom_suffix?"]
  global   = true

  import {
    state_id = self.arn
    kept     = ["aws_service_name"]
  }
}

resource_type "aws_iam_user" {
  identity = ["name"]
  global   = true
  derived  = { id = self.name }

  import {
    id   = self.name
    kept = ["name", "path", "tags"]
    lost "force_destroy" { default = false }
  }
}

resource_type "aws_iam_user_group_membership" {
  identity = ["user", "groups"]
  global   = true

  import {
    id   = "${self.user}/${join("/", self.groups)}"
    kept = ["groups", "user"]
  }
}

resource_type "aws_iam_user_policy" {
  identity = ["user", "name"]
  global   = true

  import {
    id   = "${self.user}:${self.name}"
    kept = ["name", "policy", "user"]
  }
}

resource_type "aws_iam_user_policy_attachment" {
  identity = ["user", "policy_arn"]
  global   = true

  import {
    id   = "${self.user}/${self.policy_arn}"
    kept = ["policy_arn", "user"]
  }
}

resource_type "aws_kms_alias" {
  identity = ["name"]
  derived  = { id = self.name }

  import {
    id   = self.name
    kept = ["name", "target_key_id"]
  }
}

resource_type "aws_kms_key" {
  generated = true

  import {
    state_id = self.id
    kept     = ["description", "enable_key_rotation", "tags"]
    lost "deletion_window_in_days" {}
    lost "bypass_policy_lockout_safety_check" { default = false }
  }

  inline "policy" "aws_kms_key_policy" {
    arguments = { key_id = self.id }
  }
}

resource_type "aws_kms_key_policy" {
  identity = ["key_id"]

  import {
    id   = self.key_id
    kept = ["key_id", "policy"]
    lost "bypass_policy_lockout_safety_check" { default = false }
  }
}

resource_type "aws_organizations_organization" {
  global = true

  import {
    state_id = self.id
    kept     = ["feature_set"]
  }
}

resource_type "aws_organizations_organizational_unit" {
  identity = ["parent_id", "name"]
  global   = true

  import {
    state_id = self.id
    kept     = ["name", "parent_id"]
  }
}

resource_type "aws_organizations_policy" {
  identity = ["name"]
  global   = true

  import {
    state_id = self.id
    kept     = ["content", "name"]
    lost "skip_destroy" { default = false }
  }
}

resource_type "aws_organizations_policy_attachment" {
  identity = ["target_id", "policy_id"]
  global   = true

  import {
    id   = "${self.target_id}:${self.policy_id}"
    kept = ["policy_id", "target_id"]
    lost "skip_destroy" { default = false }
  }
}

resource_type "aws_secretsmanager_secret" {
  identity = ["name"]

  import {
    state_id = self.arn
    kept     = ["description", "kms_key_id", "name", "tags"]
    lost "recovery_window_in_days" {
      default  = 30
      imported = null
    }
    lost "force_overwrite_replica_secret" { default = false }
  }

  inline "policy" "aws_secretsmanager_secret_policy" {
    arguments = { secret_arn = self.arn }
  }
}

resource_type "aws_secretsmanager_secret_policy" {
  identity = ["secret_arn"]

  import {
    id   = self.secret_arn
    kept = ["policy", "secret_arn"]
    lost "block_public_policy" {}
  }
}

resource_type "aws_secretsmanager_secret_version" {
  identity = ["secret_id", "version_stages?"]

  import {
    state_id = "${self.secret_id}|${self.version_id}"
    kept     = ["secret_id", "secret_string"]
    lost "secret_string_wo_version" { replaces = true }
  }
}

resource_type "aws_ssm_parameter" {
  overlooked = { tier = ["Standard", "Intelligent-Tiering"] }

  identity = ["name"]
  derived  = { id = self.name }

  import {
    id   = self.name
    kept = ["description", "key_id", "name", "tags", "tier", "type", "value"]
    lost "overwrite" { default = false }
    lost "value_wo_version" {}
  }
}
