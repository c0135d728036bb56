# Google Cloud: IAM members, bindings and policies.

resource_type "google_artifact_registry_repository_iam_binding" {
  identity = ["repository", "location?", "project?", "role", "condition?"]

  import {
    id = "${try(regex("^projects/.+", self.repository), "projects/${self.project != null ? self.project : provider.project}/locations/${self.location}/repositories/${self.repository}")} ${self.role}${try(" ${self.condition[0].title}", "")}"
  }
}

resource_type "google_artifact_registry_repository_iam_member" {
  identity = ["repository", "location?", "project?", "role", "member", "condition?"]

  import {
    id = "${try(regex("^projects/.+", self.repository), "projects/${self.project != null ? self.project : provider.project}/locations/${self.location}/repositories/${self.repository}")} ${self.role} ${self.member}${try(" ${self.condition[0].title}", "")}"
  }
}

resource_type "google_artifact_registry_repository_iam_policy" {
  identity = ["repository", "location?", "project?"]

  import {
    id = try(regex("^projects/.+", self.repository), "projects/${self.project != null ? self.project : provider.project}/locations/${self.location}/repositories/${self.repository}")
  }
}

resource_type "google_bigquery_dataset_iam_binding" {
  identity = ["dataset_id", "project?", "role", "condition?"]
  global   = true

  import {
    id = "${try(regex("^projects/.+", self.dataset_id), "projects/${self.project != null ? self.project : provider.project}/datasets/${self.dataset_id}")} ${self.role}${try(" ${self.condition[0].title}", "")}"
  }
}

resource_type "google_bigquery_dataset_iam_member" {
  identity = ["dataset_id", "project?", "role", "member", "condition?"]
  global   = true

  import {
    id = "${try(regex("^projects/.+", self.dataset_id), "projects/${self.project != null ? self.project : provider.project}/datasets/${self.dataset_id}")} ${self.role} ${self.member}${try(" ${self.condition[0].title}", "")}"
  }
}

resource_type "google_bigquery_dataset_iam_policy" {
  identity = ["dataset_id", "project?"]
  global   = true

  import {
    id = try(regex("^projects/.+", self.dataset_id), "projects/${self.project != null ? self.project : provider.project}/datasets/${self.dataset_id}")
  }
}

resource_type "google_bigquery_table_iam_binding" {
  identity = ["dataset_id", "table_id", "project?", "role", "condition?"]
  global   = true
}

resource_type "google_bigquery_table_iam_member" {
  identity = ["dataset_id", "table_id", "project?", "role", "member", "condition?"]
  global   = true
}

resource_type "google_cloud_run_service_iam_binding" {
  identity = ["service", "location?", "project?", "role", "condition?"]
}

resource_type "google_cloud_run_service_iam_member" {
  identity = ["service", "location?", "project?", "role", "member", "condition?"]
}

resource_type "google_cloud_run_v2_job_iam_binding" {
  identity = ["name", "location?", "project?", "role", "condition?"]
}

resource_type "google_cloud_run_v2_job_iam_member" {
  identity = ["name", "location?", "project?", "role", "member", "condition?"]
}

resource_type "google_cloud_run_v2_service_iam_binding" {
  identity = ["name", "location?", "project?", "role", "condition?"]

  import {
    id = "${try(regex("^projects/.+", self.name), "projects/${self.project != null ? self.project : provider.project}/locations/${self.location}/services/${self.name}")} ${self.role}${try(" ${self.condition[0].title}", "")}"
  }
}

resource_type "google_cloud_run_v2_service_iam_member" {
  identity = ["name", "location?", "project?", "role", "member", "condition?"]

  import {
    id = "${try(regex("^projects/.+", self.name), "projects/${self.project != null ? self.project : provider.project}/locations/${self.location}/services/${self.name}")} ${self.role} ${self.member}${try(" ${self.condition[0].title}", "")}"
  }
}

resource_type "google_cloud_run_v2_service_iam_policy" {
  identity = ["name", "location?", "project?"]

  import {
    id = try(regex("^projects/.+", self.name), "projects/${self.project != null ? self.project : provider.project}/locations/${self.location}/services/${self.name}")
  }
}

resource_type "google_compute_subnetwork_iam_binding" {
  identity = ["subnetwork", "region?", "project?", "role", "condition?"]
}

resource_type "google_compute_subnetwork_iam_member" {
  identity = ["subnetwork", "region?", "project?", "role", "member", "condition?"]
}

resource_type "google_folder_iam_binding" {
  identity = ["folder", "role", "condition?"]
  global   = true
}

resource_type "google_folder_iam_member" {
  identity = ["folder", "role", "member", "condition?"]
  global   = true
}

resource_type "google_kms_crypto_key_iam_binding" {
  identity = ["crypto_key_id", "role", "condition?"]
  global   = true

  import {
    id = "${self.crypto_key_id} ${self.role}${try(" ${self.condition[0].title}", "")}"
  }
}

resource_type "google_kms_crypto_key_iam_member" {
  identity = ["crypto_key_id", "role", "member", "condition?"]
  global   = true

  import {
    id = "${self.crypto_key_id} ${self.role} ${self.member}${try(" ${self.condition[0].title}", "")}"
  }
}

resource_type "google_kms_crypto_key_iam_policy" {
  identity = ["crypto_key_id"]
  global   = true

  import {
    id = self.crypto_key_id
  }
}

resource_type "google_kms_key_ring_iam_binding" {
  identity = ["key_ring_id", "role", "condition?"]
  global   = true
}

resource_type "google_kms_key_ring_iam_member" {
  identity = ["key_ring_id", "role", "member", "condition?"]
  global   = true
}

resource_type "google_organization_iam_binding" {
  identity = ["org_id", "role", "condition?"]
  global   = true
}

resource_type "google_organization_iam_member" {
  identity = ["org_id", "role", "member", "condition?"]
  global   = true
}

resource_type "google_project_iam_binding" {
  identity = ["project", "role", "condition?"]
  global   = true

  import {
    id = "${self.project} ${self.role}${try(" ${self.condition[0].title}", "")}"
  }
}

resource_type "google_project_iam_member" {
  identity = ["project", "role", "member", "condition?"]
  global   = true

  import {
    id = "${self.project} ${self.role} ${self.member}${try(" ${self.condition[0].title}", "")}"
  }
}

resource_type "google_project_iam_policy" {
  identity = ["project"]
  global   = true

  import {
    id = self.project
  }
}

resource_type "google_pubsub_subscription_iam_binding" {
  identity = ["subscription", "project?", "role", "condition?"]
  global   = true
}

resource_type "google_pubsub_subscription_iam_member" {
  identity = ["subscription", "project?", "role", "member", "condition?"]
  global   = true
}

resource_type "google_pubsub_topic_iam_binding" {
  identity = ["topic", "project?", "role", "condition?"]
  global   = true

  import {
    id = "${try(regex("^projects/.+", self.topic), "projects/${self.project != null ? self.project : provider.project}/topics/${self.topic}")} ${self.role}${try(" ${self.condition[0].title}", "")}"
  }
}

resource_type "google_pubsub_topic_iam_member" {
  identity = ["topic", "project?", "role", "member", "condition?"]
  global   = true

  import {
    id = "${try(regex("^projects/.+", self.topic), "projects/${self.project != null ? self.project : provider.project}/topics/${self.topic}")} ${self.role} ${self.member}${try(" ${self.condition[0].title}", "")}"
  }
}

resource_type "google_pubsub_topic_iam_policy" {
  identity = ["topic", "project?"]
  global   = true

  import {
    id = try(regex("^projects/.+", self.topic), "projects/${self.project != null ? self.project : provider.project}/topics/${self.topic}")
  }
}

resource_type "google_secret_manager_secret_iam_binding" {
  identity = ["secret_id", "project?", "role", "condition?"]
  global   = true

  import {
    id = "${try(regex("^projects/.+", self.secret_id), "projects/${self.project != null ? self.project : provider.project}/secrets/${self.secret_id}")} ${self.role}${try(" ${self.condition[0].title}", "")}"
  }
}

resource_type "google_secret_manager_secret_iam_member" {
  identity = ["secret_id", "project?", "role", "member", "condition?"]
  global   = true

  import {
    id = "${try(regex("^projects/.+", self.secret_id), "projects/${self.project != null ? self.project : provider.project}/secrets/${self.secret_id}")} ${self.role} ${self.member}${try(" ${self.condition[0].title}", "")}"
  }
}

resource_type "google_secret_manager_secret_iam_policy" {
  identity = ["secret_id", "project?"]
  global   = true

  import {
    id = try(regex("^projects/.+", self.secret_id), "projects/${self.project != null ? self.project : provider.project}/secrets/${self.secret_id}")
  }
}

resource_type "google_service_account_iam_binding" {
  identity = ["service_account_id", "role", "condition?"]
  global   = true

  import {
    id = "${self.service_account_id} ${self.role}${try(" ${self.condition[0].title}", "")}"
  }
}

resource_type "google_service_account_iam_member" {
  identity = ["service_account_id", "role", "member", "condition?"]
  global   = true

  import {
    id = "${self.service_account_id} ${self.role} ${self.member}${try(" ${self.condition[0].title}", "")}"
  }
}

resource_type "google_service_account_iam_policy" {
  identity = ["service_account_id"]
  global   = true

  import {
    id = self.service_account_id
  }
}

resource_type "google_storage_bucket_iam_binding" {
  identity = ["bucket", "role", "condition?"]
  global   = true

  import {
    id = "b/${regex("[^/]+$", self.bucket)} ${self.role}${try(" ${self.condition[0].title}", "")}"
  }
}

resource_type "google_storage_bucket_iam_member" {
  identity = ["bucket", "role", "member", "condition?"]
  global   = true

  import {
    id = "b/${regex("[^/]+$", self.bucket)} ${self.role} ${self.member}${try(" ${self.condition[0].title}", "")}"
  }
}

resource_type "google_storage_bucket_iam_policy" {
  identity = ["bucket"]
  global   = true

  import {
    id = "b/${regex("[^/]+$", self.bucket)}"
  }
}
