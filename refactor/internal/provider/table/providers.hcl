# Providers whose resource types, if any, are described in files of their own.

provider "aws" {
  scope        = ["region", "profile", "assume_role", "assume_role_with_web_identity", "allowed_account_ids", "access_key", "shared_config_files", "shared_credentials_files", "endpoints"]
  schema_typed = true
  attributes   = { arn = string, id = string }
  id_suffix    = self.region == null ? "" : "@${self.region}"
  verbatim     = ["tags"]
}

provider "google" {
  scope        = ["project", "region", "zone", "universe_domain"]
  schema_typed = true
  attributes   = { id = string, self_link = string }
}

provider "google-beta" {
  scope = ["project", "region", "zone", "universe_domain"]
}

provider "azurerm" {
  scope        = ["subscription_id", "tenant_id", "environment", "metadata_host"]
  schema_typed = true
  attributes   = { id = string }
}

provider "azuread" {
  scope        = ["tenant_id", "environment", "metadata_host"]
  schema_typed = true
}

# Bodies, outputs and triggers are dynamically typed throughout.
provider "azapi" {
  scope = ["subscription_id", "tenant_id", "environment", "endpoint"]
}

provider "github" {
  scope        = ["owner", "organization", "base_url"]
  schema_typed = true
}

provider "gitlab" {
  scope = ["base_url"]
}

provider "tfe" {
  scope        = ["hostname", "organization"]
  schema_typed = true
}

provider "kubernetes" {
  scope        = ["host", "config_path", "config_paths", "config_context", "config_context_cluster"]
  schema_typed = true
}

provider "kubectl" {
  scope = ["host", "config_path", "config_paths", "config_context", "config_context_cluster"]
}

provider "helm" {
  scope        = ["kubernetes"]
  schema_typed = true
}

# Version 5 has dynamically typed arguments in many types, so each type opts in.
provider "cloudflare" {
  scope = ["base_url", "api_hostname"]
}

provider "oci" {
  scope        = ["tenancy_ocid", "region", "config_file_profile"]
  schema_typed = true
}

provider "ibm" {
  scope        = ["region", "zone", "resource_group", "ibmcloud_api_key", "iam_profile_id"]
  schema_typed = true
}

provider "postgresql" {
  scope        = ["host", "port"]
  schema_typed = true
}

provider "nomad" {
  scope = ["address", "region"]
}

provider "archive" {
  scope        = []
  schema_typed = true
}

provider "cloudinit" {
  scope        = []
  schema_typed = true
}

resource_type "kubernetes_manifest" {
  identity = ["manifest.kind", "manifest.metadata.name", "manifest.metadata.namespace?"]
  dynamic  = ["manifest", "object"]
}
