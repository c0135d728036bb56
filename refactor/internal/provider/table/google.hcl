# Google Cloud.

resource_type "google_artifact_registry_repository" {
  identity = ["repository_id", "location?", "project?"]

  import {
    id = "projects/${self.project != null ? self.project : provider.project}/locations/${self.location}/repositories/${self.repository_id}"
    lost "labels" {}
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_bigquery_data_transfer_config" {
  global = true

  import {
    state_id = "${self.project}/${self.name}"
    lost "service_account_name" {}
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_bigquery_dataset" {
  identity = ["dataset_id", "project?"]
  global   = true

  import {
    id = "projects/${self.project != null ? self.project : provider.project}/datasets/${self.dataset_id}"
    lost "delete_contents_on_destroy" { default = false }
    lost "labels" {}
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_bigquery_dataset_access" {
  global     = true
  importable = false
}

resource_type "google_bigquery_routine" {
  identity = ["dataset_id", "routine_id", "project?"]
  global   = true

  import {
    id = "projects/${self.project != null ? self.project : provider.project}/datasets/${self.dataset_id}/routines/${self.routine_id}"
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_bigquery_table" {
  identity = ["dataset_id", "table_id", "project?"]
  global   = true

  import {
    id = "projects/${self.project != null ? self.project : provider.project}/datasets/${self.dataset_id}/tables/${self.table_id}"
    lost "deletion_protection" { default = true }
    lost "ignore_auto_generated_schema" { default = false }
    lost "ignore_schema_changes" {}
    lost "table_metadata_view" {}
    lost "labels" {}
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_cloud_run_v2_job" {
  identity = ["name", "location", "project?"]
  global   = true
}

resource_type "google_cloud_run_v2_service" {
  identity = ["name", "location", "project?"]
  global   = true

  import {
    id = "projects/${self.project != null ? self.project : provider.project}/locations/${self.location}/services/${self.name}"
    lost "deletion_protection" { default = true }
    lost "tags" { replaces = true }
    lost "labels" {}
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_cloud_scheduler_job" {
  identity = ["name", "region?", "project?"]

  import {
    id       = "projects/${self.project != null ? self.project : provider.project}/locations/${self.region != null ? self.region : provider.region}/jobs/${self.name}"
    state_id = self.id
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_compute_address" {
  identity = ["name", "region?", "project?"]

  import {
    id       = "projects/${self.project != null ? self.project : provider.project}/regions/${self.region != null ? self.region : provider.region}/addresses/${self.name}"
    state_id = self.id
    lost "labels" {}
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_compute_backend_service" {
  identity = ["name", "project?"]
  global   = true

  import {
    id       = "projects/${self.project != null ? self.project : provider.project}/global/backendServices/${self.name}"
    state_id = self.id
    lost "params" { replaces = true }
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_compute_disk" {
  identity = ["name", "zone?", "project?"]

  import {
    id       = "projects/${self.project != null ? self.project : provider.project}/zones/${self.zone != null ? self.zone : provider.zone}/disks/${self.name}"
    state_id = self.id
    lost "architecture" { replaces = true }
    lost "params" { replaces = true }
    lost "source_storage_object" { replaces = true }
    lost "labels" {}
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_compute_firewall" {
  identity = ["name", "project?"]
  global   = true

  import {
    id       = "projects/${self.project != null ? self.project : provider.project}/global/firewalls/${self.name}"
    state_id = self.id
    lost "params" { replaces = true }
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_compute_forwarding_rule" {
  identity = ["name", "region?", "project?"]

  import {
    id       = "projects/${self.project != null ? self.project : provider.project}/regions/${self.region != null ? self.region : provider.region}/forwardingRules/${self.name}"
    state_id = self.id
    lost "no_automate_dns_zone" { replaces = true }
    lost "recreate_closed_psc" { default = false }
    lost "labels" {}
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_compute_global_address" {
  identity = ["name", "project?"]
  global   = true

  import {
    id       = "projects/${self.project != null ? self.project : provider.project}/global/addresses/${self.name}"
    state_id = self.id
    lost "labels" {}
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_compute_global_forwarding_rule" {
  identity = ["name", "project?"]
  global   = true

  import {
    id       = "projects/${self.project != null ? self.project : provider.project}/global/forwardingRules/${self.name}"
    state_id = self.id
    lost "no_automate_dns_zone" { replaces = true }
    lost "labels" {}
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_compute_health_check" {
  identity = ["name", "project?"]
  global   = true

  import {
    id       = "projects/${self.project != null ? self.project : provider.project}/global/healthChecks/${self.name}"
    state_id = self.id
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_compute_instance" {
  identity = ["name", "zone?", "project?"]

  import {
    id       = "projects/${self.project != null ? self.project : provider.project}/zones/${self.zone != null ? self.zone : provider.zone}/instances/${self.name}"
    state_id = self.id
    lost "allow_stopping_for_update" {}
    lost "metadata_startup_script" { replaces = true }
    lost "labels" {}
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_compute_instance_group" {
  identity = ["name", "zone?", "project?"]

  import {
    id = "${self.project != null ? self.project : provider.project}/${self.zone != null ? self.zone : provider.zone}/${self.name}"
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_compute_instance_template" {
  identity = ["name", "project?"]
  global   = true

  import {
    id       = "projects/${self.project != null ? self.project : provider.project}/global/instanceTemplates/${self.name}"
    state_id = self.id
    lost "name_prefix" { replaces = true }
    lost "labels" { replaces = true }
  }
}

resource_type "google_compute_network" {
  identity = ["name", "project?"]
  global   = true

  import {
    id       = "projects/${self.project != null ? self.project : provider.project}/global/networks/${self.name}"
    state_id = self.id
    lost "params" { replaces = true }
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_compute_network_endpoint_group" {
  identity = ["name", "zone?", "project?"]

  import {
    id       = "projects/${self.project != null ? self.project : provider.project}/zones/${self.zone != null ? self.zone : provider.zone}/networkEndpointGroups/${self.name}"
    state_id = self.id
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_compute_region_network_endpoint_group" {
  identity = ["name", "region?", "project?"]

  import {
    id       = "projects/${self.project != null ? self.project : provider.project}/regions/${self.region != null ? self.region : provider.region}/networkEndpointGroups/${self.name}"
    state_id = self.id
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_compute_route" {
  identity = ["name", "project?"]
  global   = true

  import {
    id       = "projects/${self.project != null ? self.project : provider.project}/global/routes/${self.name}"
    state_id = self.id
    lost "params" { replaces = true }
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_compute_router" {
  identity = ["name", "region?", "project?"]

  import {
    id       = "projects/${self.project != null ? self.project : provider.project}/regions/${self.region != null ? self.region : provider.region}/routers/${self.name}"
    state_id = self.id
    lost "params" { replaces = true }
    lost "md5_authentication_keys" {}
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_compute_router_nat" {
  identity = ["router", "name", "region?", "project?"]

  import {
    id = "projects/${self.project != null ? self.project : provider.project}/regions/${self.region != null ? self.region : provider.region}/routers/${self.router}/${self.name}"
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_compute_subnetwork" {
  identity = ["name", "region?", "project?"]

  import {
    id       = "projects/${self.project != null ? self.project : provider.project}/regions/${self.region != null ? self.region : provider.region}/subnetworks/${self.name}"
    state_id = self.id
    lost "params" { replaces = true }
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_compute_target_https_proxy" {
  identity = ["name", "project?"]
  global   = true

  import {
    id       = "projects/${self.project != null ? self.project : provider.project}/global/targetHttpsProxies/${self.name}"
    state_id = self.id
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_compute_url_map" {
  identity = ["name", "project?"]
  global   = true

  import {
    id       = "projects/${self.project != null ? self.project : provider.project}/global/urlMaps/${self.name}"
    state_id = self.id
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_container_cluster" {
  identity = ["name", "location?", "project?"]

  import {
    id = "projects/${self.project != null ? self.project : provider.project}/locations/${self.location}/clusters/${self.name}"
    lost "deletion_protection" { default = true }
    lost "min_master_version" {}
    lost "remove_default_node_pool" {}
    lost "resource_labels" {}
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_container_node_pool" {
  identity = ["cluster", "name", "location?", "project?"]

  import {
    id = "${self.project != null ? self.project : provider.project}/${self.location}/${regex("[^/]+$", self.cluster)}/${self.name}"
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_dns_managed_zone" {
  identity = ["name", "project?"]
  global   = true

  import {
    id = "projects/${self.project != null ? self.project : provider.project}/managedZones/${self.name}"
    lost "force_destroy" { default = false }
    lost "labels" {}
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_dns_record_set" {
  identity = ["managed_zone", "name", "type", "project?"]
  global   = true

  import {
    id       = "projects/${self.project != null ? self.project : provider.project}/managedZones/${self.managed_zone}/rrsets/${self.name}/${self.type}"
    state_id = self.id
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_kms_crypto_key" {
  identity = ["key_ring", "name"]
  global   = true

  import {
    id       = "${self.key_ring}/cryptoKeys/${self.name}"
    state_id = self.id
    lost "skip_initial_version_creation" { default = false }
    lost "labels" {}
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_kms_key_ring" {
  identity = ["name", "location", "project?"]
  global   = true

  import {
    id = "projects/${self.project != null ? self.project : provider.project}/locations/${self.location}/keyRings/${self.name}"
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_logging_metric" {
  identity = ["name", "project?"]
  global   = true

  import {
    id = "${self.project != null ? self.project : provider.project} ${self.name}"
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_monitoring_alert_policy" {
  global = true

  import {
    state_id = self.name
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_project" {
  identity = ["project_id"]
  global   = true

  import {
    id = self.project_id
    lost "tags" { replaces = true }
    lost "auto_create_network" { default = true }
    lost "labels" {}
    lost "deletion_policy" { default = "PREVENT" }
  }
}

resource_type "google_project_iam_custom_role" {
  identity = ["role_id", "project?"]
  global   = true

  import {
    id       = "projects/${self.project != null ? self.project : provider.project}/roles/${self.role_id}"
    state_id = self.id
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_project_service" {
  identity = ["service", "project?"]
  global   = true

  import {
    id = "${self.project != null ? self.project : provider.project}/${self.service}"
    lost "disable_dependent_services" {}
    lost "disable_on_destroy" {}
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_project_service_identity" {
  identity   = ["service", "project?"]
  global     = true
  importable = false
}

resource_type "google_pubsub_subscription" {
  identity = ["name", "project?"]
  global   = true

  import {
    id       = "projects/${self.project != null ? self.project : provider.project}/subscriptions/${self.name}"
    state_id = self.id
    lost "tags" { replaces = true }
    lost "labels" {}
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_pubsub_topic" {
  identity = ["name", "project?"]
  global   = true

  import {
    id       = "projects/${self.project != null ? self.project : provider.project}/topics/${self.name}"
    state_id = self.id
    lost "tags" { replaces = true }
    lost "labels" {}
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_secret_manager_secret" {
  identity = ["secret_id", "project?"]
  global   = true

  import {
    id = "projects/${self.project != null ? self.project : provider.project}/secrets/${self.secret_id}"
    lost "deletion_protection" { default = false }
    lost "tags" { replaces = true }
    lost "ttl" {}
    lost "labels" {}
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_secret_manager_secret_version" {
  global = true

  import {
    state_id = self.name
    lost "is_secret_data_base64" {
      default  = false
      replaces = true
    }
    lost "secret_data_wo_version" { replaces = true }
  }
}

resource_type "google_service_account" {
  identity = ["account_id", "project?"]
  global   = true

  import {
    state_id = self.name
    lost "create_ignore_already_exists" {}
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_service_account_key" {
  generated  = true
  global     = true
  importable = false
}

resource_type "google_sql_database" {
  identity = ["instance", "name", "project?"]
  global   = true

  import {
    id = "projects/${self.project != null ? self.project : provider.project}/instances/${self.instance}/databases/${self.name}"
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_sql_database_instance" {
  identity = ["name", "project?"]
  global   = true

  import {
    id = "projects/${self.project != null ? self.project : provider.project}/instances/${self.name}"
    lost "deletion_protection" { default = true }
    lost "root_password" {}
    lost "clone" { replaces = true }
    lost "restore_backup_context" {}
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_sql_user" {
  identity = ["instance", "name", "host?", "project?"]
  global   = true
}

resource_type "google_storage_bucket" {
  identity = ["name"]
  global   = true
  derived  = { id = self.name }

  import {
    id = "${self.project != null ? self.project : provider.project}/${self.name}"
    lost "force_destroy" { default = false }
    lost "deletion_policy" { default = "DELETE" }
  }
}

resource_type "google_storage_bucket_object" {
  identity   = ["bucket", "name"]
  global     = true
  importable = false
}

resource_type "google_tags_location_tag_binding" {
  identity = ["parent", "tag_value", "location?"]

  import {
    state_id = "${self.location}/${self.name}"
    lost "deletion_policy" { default = "DELETE" }
  }
}
