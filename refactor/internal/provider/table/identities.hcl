# Types that are known by their identity alone, which serves matching.

resource_type "azapi_resource" {
  identity = ["type", "name", "parent_id"]
}

resource_type "azuread_application_federated_identity_credential" {
  identity = ["display_name", "application_id?", "application_object_id?"]
}

resource_type "azuread_application_password" {
  generated = true
}

resource_type "azuread_group_member" {
  identity = ["group_object_id", "member_object_id"]
}

resource_type "azuread_service_principal" {
  identity = ["client_id?", "application_id?"]
}

resource_type "azuread_service_principal_password" {
  generated = true
}

resource_type "azuread_user" {
  identity = ["user_principal_name"]
}

resource_type "cloudflare_dns_record" {
  identity = ["zone_id", "name", "type", "content?"]
}

resource_type "cloudflare_record" {
  identity     = ["zone_id", "name", "type", "content?", "value?"]
  schema_typed = true
}

resource_type "github_actions_environment_secret" {
  identity = ["repository", "environment", "secret_name"]
}

resource_type "github_actions_environment_variable" {
  identity = ["repository", "environment", "variable_name"]
}

resource_type "github_actions_organization_secret" {
  identity = ["secret_name"]
}

resource_type "github_actions_organization_secret_repositories" {
  identity = ["secret_name"]
}

resource_type "github_actions_repository_permissions" {
  identity = ["repository"]
}

resource_type "github_actions_secret" {
  identity = ["repository", "secret_name"]
}

resource_type "github_actions_variable" {
  identity = ["repository", "variable_name"]
}

resource_type "github_branch" {
  identity = ["repository", "branch"]
}

resource_type "github_branch_default" {
  identity = ["repository"]
}

resource_type "github_branch_protection" {
  identity = ["repository_id", "pattern"]
}

resource_type "github_dependabot_secret" {
  identity = ["repository", "secret_name"]
}

resource_type "github_issue_label" {
  identity = ["repository", "name"]
}

resource_type "github_membership" {
  identity = ["username"]
}

resource_type "github_repository" {
  identity = ["name"]
}

resource_type "github_repository_autolink_reference" {
  identity = ["repository", "key_prefix"]
}

resource_type "github_repository_collaborator" {
  identity = ["repository", "username"]
}

resource_type "github_repository_collaborators" {
  identity = ["repository"]
}

resource_type "github_repository_dependabot_security_updates" {
  identity = ["repository"]
}

resource_type "github_repository_deploy_key" {
  identity = ["repository", "key"]
}

resource_type "github_repository_environment" {
  identity = ["repository", "environment"]
}

resource_type "github_repository_environment_deployment_policy" {
  identity = ["repository", "environment", "branch_pattern?", "tag_pattern?"]
}

resource_type "github_repository_file" {
  identity = ["repository", "file", "branch?"]
}

resource_type "github_repository_ruleset" {
  identity = ["name", "repository"]
}

resource_type "github_team" {
  identity = ["name"]
}

resource_type "github_team_membership" {
  identity = ["team_id", "username"]
}

resource_type "github_team_repository" {
  identity = ["team_id", "repository"]
}

resource_type "helm_release" {
  identity = ["name", "namespace?"]
}

resource_type "ibm_container_vpc_cluster" {
  identity = ["name"]
}

resource_type "ibm_container_vpc_worker_pool" {
  identity = ["cluster", "worker_pool_name"]
}

resource_type "ibm_cos_bucket" {
  identity = ["bucket_name"]
}

resource_type "ibm_is_placement_group" {
  identity = ["name"]
}

resource_type "ibm_is_security_group" {
  identity = ["name", "vpc"]
}

resource_type "ibm_is_ssh_key" {
  identity = ["name"]
}

resource_type "ibm_is_subnet" {
  identity = ["name", "vpc"]
}

resource_type "ibm_is_virtual_endpoint_gateway" {
  identity = ["name", "vpc"]
}

resource_type "ibm_is_vpc" {
  identity = ["name"]
}

resource_type "ibm_kms_key" {
  generated = true
}

resource_type "ibm_kms_key_rings" {
  identity = ["instance_id", "key_ring_id"]
}

resource_type "ibm_resource_group" {
  identity = ["name"]
}

resource_type "ibm_resource_tag" {
  identity = ["resource_id", "tag_type?"]
}

resource_type "ibm_tg_gateway" {
  identity = ["name"]
}

resource_type "kubernetes_annotations" {
  identity = ["kind", "metadata.name", "metadata.namespace?", "field_manager?"]
}

resource_type "kubernetes_cluster_role" {
  identity = ["metadata.name"]
}

resource_type "kubernetes_cluster_role_binding" {
  identity = ["metadata.name"]
}

resource_type "kubernetes_cluster_role_binding_v1" {
  identity = ["metadata.name"]
}

resource_type "kubernetes_cluster_role_v1" {
  identity = ["metadata.name"]
}

resource_type "kubernetes_config_map" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_config_map_v1" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_config_map_v1_data" {
  identity = ["metadata.name", "metadata.namespace?", "field_manager?"]
}

resource_type "kubernetes_cron_job" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_cron_job_v1" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_deployment" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_deployment_v1" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_ingress" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_ingress_v1" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_job" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_job_v1" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_labels" {
  identity = ["kind", "metadata.name", "metadata.namespace?", "field_manager?"]
}

resource_type "kubernetes_namespace" {
  identity = ["metadata.name"]
}

resource_type "kubernetes_namespace_v1" {
  identity = ["metadata.name"]
}

resource_type "kubernetes_network_policy" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_network_policy_v1" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_persistent_volume" {
  identity = ["metadata.name"]
}

resource_type "kubernetes_persistent_volume_claim" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_persistent_volume_claim_v1" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_persistent_volume_v1" {
  identity = ["metadata.name"]
}

resource_type "kubernetes_pod" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_pod_v1" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_role" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_role_binding" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_role_binding_v1" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_role_v1" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_secret" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_secret_v1" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_service" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_service_account" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_service_account_v1" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_service_v1" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_stateful_set" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_stateful_set_v1" {
  identity = ["metadata.name", "metadata.namespace?"]
}

resource_type "kubernetes_storage_class" {
  identity = ["metadata.name"]
}

resource_type "kubernetes_storage_class_v1" {
  identity = ["metadata.name"]
}

resource_type "oci_containerengine_addon" {
  identity = ["cluster_id", "addon_name"]
}

resource_type "oci_core_subnet" {
  identity = ["vcn_id", "cidr_block"]
}

resource_type "oci_identity_dynamic_group" {
  identity = ["name", "compartment_id"]
}

resource_type "oci_identity_policy" {
  identity = ["name", "compartment_id"]
}

resource_type "oci_identity_tag" {
  identity = ["name", "tag_namespace_id"]
}

resource_type "oci_identity_tag_namespace" {
  identity = ["name", "compartment_id"]
}

resource_type "postgresql_database" {
  identity = ["name"]
}

resource_type "postgresql_role" {
  identity = ["name"]
}

resource_type "tfe_agent_pool" {
  identity = ["name", "organization?"]
}

resource_type "tfe_agent_token" {
  generated = true
}

resource_type "tfe_project" {
  identity = ["name", "organization?"]
}

resource_type "tfe_project_variable_set" {
  identity = ["project_id", "variable_set_id"]
}

resource_type "tfe_team" {
  identity = ["name", "organization?"]
}

resource_type "tfe_team_access" {
  identity = ["team_id", "workspace_id"]
}

resource_type "tfe_team_project_access" {
  identity = ["team_id", "project_id"]
}

resource_type "tfe_team_token" {
  generated = true
}

resource_type "tfe_variable" {
  identity = ["key", "category", "workspace_id?", "variable_set_id?"]
}

resource_type "tfe_variable_set" {
  identity = ["name", "organization?"]
}

resource_type "tfe_workspace" {
  identity = ["name", "organization?"]
}

resource_type "tfe_workspace_settings" {
  identity = ["workspace_id"]
}

resource_type "tfe_workspace_variable_set" {
  identity = ["workspace_id", "variable_set_id"]
}
