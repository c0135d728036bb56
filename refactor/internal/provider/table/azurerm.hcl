# Azure.

resource_type "azurerm_api_management_api_operation_policy" {
  identity = ["api_management_name", "api_name", "operation_id", "resource_group_name"]

  import {
    state_id = self.id
  }
}

resource_type "azurerm_api_management_named_value" {
  identity = ["name", "api_management_name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.ApiManagement/service/${self.api_management_name}/namedValues/${self.name}"
    state_id = self.id
    lost "value" {}
  }
}

resource_type "azurerm_application_insights" {
  identity = ["name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.Insights/components/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_application_insights_smart_detection_rule" {
  identity = ["name", "application_insights_id"]

  import {
    state_id = self.id
  }
}

resource_type "azurerm_cdn_frontdoor_custom_domain" {
  identity = ["name", "cdn_frontdoor_profile_id"]

  import {
    id       = "${self.cdn_frontdoor_profile_id}/customDomains/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_cdn_frontdoor_endpoint" {
  identity = ["name", "cdn_frontdoor_profile_id"]

  import {
    id       = "${self.cdn_frontdoor_profile_id}/afdEndpoints/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_cdn_frontdoor_origin" {
  identity = ["name", "cdn_frontdoor_origin_group_id"]

  import {
    id       = "${self.cdn_frontdoor_origin_group_id}/origins/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_cdn_frontdoor_origin_group" {
  identity = ["name", "cdn_frontdoor_profile_id"]

  import {
    id       = "${self.cdn_frontdoor_profile_id}/originGroups/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_cdn_frontdoor_profile" {
  identity = ["name", "resource_group_name"]
}

resource_type "azurerm_cdn_frontdoor_route" {
  identity = ["name", "cdn_frontdoor_endpoint_id"]

  import {
    id       = "${self.cdn_frontdoor_endpoint_id}/routes/${self.name}"
    state_id = self.id
    lost "cdn_frontdoor_origin_ids" {}
  }
}

resource_type "azurerm_cdn_frontdoor_rule" {
  identity = ["name", "cdn_frontdoor_rule_set_id"]

  import {
    id       = "${self.cdn_frontdoor_rule_set_id}/rules/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_cdn_frontdoor_rule_set" {
  identity = ["name", "cdn_frontdoor_profile_id"]

  import {
    id       = "${self.cdn_frontdoor_profile_id}/ruleSets/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_container_app" {
  identity = ["name", "resource_group_name"]
}

resource_type "azurerm_container_app_environment" {
  identity = ["name", "resource_group_name"]
}

resource_type "azurerm_container_group" {
  identity = ["name", "resource_group_name"]
}

resource_type "azurerm_container_registry" {
  identity = ["name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.ContainerRegistry/registries/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_cosmosdb_account" {
  identity = ["name", "resource_group_name"]
}

resource_type "azurerm_disk_encryption_set" {
  identity = ["name", "resource_group_name"]
}

resource_type "azurerm_dns_a_record" {
  identity = ["name", "zone_name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.Network/dnsZones/${self.zone_name}/A/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_dns_caa_record" {
  identity = ["name", "zone_name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.Network/dnsZones/${self.zone_name}/CAA/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_dns_cname_record" {
  identity = ["name", "zone_name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.Network/dnsZones/${self.zone_name}/CNAME/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_dns_ns_record" {
  identity = ["name", "zone_name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.Network/dnsZones/${self.zone_name}/NS/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_dns_txt_record" {
  identity = ["name", "zone_name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.Network/dnsZones/${self.zone_name}/TXT/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_dns_zone" {
  identity = ["name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.Network/dnsZones/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_federated_identity_credential" {
  identity = ["name", "parent_id?", "user_assigned_identity_id?"]

  import {
    state_id = self.id
  }
}

resource_type "azurerm_key_vault" {
  identity = ["name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.KeyVault/vaults/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_key_vault_access_policy" {
  identity = ["key_vault_id", "object_id", "application_id?"]

  import {
    id       = "${self.key_vault_id}/objectId/${self.object_id}${self.application_id == null ? "" : "/applicationId/${self.application_id}"}"
    state_id = self.id
  }
}

resource_type "azurerm_key_vault_certificate" {
  identity = ["name", "key_vault_id"]
}

resource_type "azurerm_key_vault_key" {
  identity = ["name", "key_vault_id"]
}

resource_type "azurerm_key_vault_secret" {
  identity = ["name", "key_vault_id"]

  import {
    state_id = self.id
    lost "value_wo_version" {}
  }
}

resource_type "azurerm_kubernetes_cluster" {
  identity = ["name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.ContainerService/managedClusters/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_kubernetes_cluster_node_pool" {
  identity = ["name", "kubernetes_cluster_id"]

  import {
    id       = "${self.kubernetes_cluster_id}/agentPools/${self.name}"
    state_id = self.id
    lost "temporary_name_for_rotation" {}
  }
}

resource_type "azurerm_linux_function_app" {
  identity = ["name", "resource_group_name"]
}

resource_type "azurerm_linux_virtual_machine" {
  identity = ["name", "resource_group_name"]
}

resource_type "azurerm_linux_web_app" {
  identity = ["name", "resource_group_name"]
}

resource_type "azurerm_log_analytics_workspace" {
  identity = ["name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.OperationalInsights/workspaces/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_managed_disk" {
  identity = ["name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.Compute/disks/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_management_lock" {
  identity = ["name", "scope"]

  import {
    id       = "${self.scope}/providers/Microsoft.Authorization/locks/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_monitor_action_group" {
  identity = ["name", "resource_group_name"]
}

resource_type "azurerm_monitor_activity_log_alert" {
  identity = ["name", "resource_group_name"]
}

resource_type "azurerm_monitor_autoscale_setting" {
  identity = ["name", "resource_group_name"]
}

resource_type "azurerm_monitor_diagnostic_setting" {
  identity = ["name", "target_resource_id"]

  import {
    id       = "${self.target_resource_id}|${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_monitor_metric_alert" {
  identity = ["name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.Insights/metricAlerts/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_monitor_scheduled_query_rules_alert_v2" {
  identity = ["name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.Insights/scheduledQueryRules/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_nat_gateway" {
  identity = ["name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.Network/natGateways/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_network_interface" {
  identity = ["name", "resource_group_name"]
}

resource_type "azurerm_network_security_group" {
  identity = ["name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.Network/networkSecurityGroups/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_network_security_rule" {
  identity = ["name", "network_security_group_name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.Network/networkSecurityGroups/${self.network_security_group_name}/securityRules/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_postgresql_flexible_server" {
  identity = ["name", "resource_group_name"]
}

resource_type "azurerm_private_dns_a_record" {
  identity = ["name", "private_dns_zone_id?", "zone_name?", "resource_group_name?"]

  import {
    state_id = self.id
  }
}

resource_type "azurerm_private_dns_zone" {
  identity = ["name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.Network/privateDnsZones/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_private_dns_zone_virtual_network_link" {
  identity = ["name", "private_dns_zone_id?", "private_dns_zone_name?", "resource_group_name?"]

  import {
    state_id = self.id
  }
}

resource_type "azurerm_private_endpoint" {
  identity = ["name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.Network/privateEndpoints/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_public_ip" {
  identity = ["name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.Network/publicIPAddresses/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_redis_cache" {
  identity = ["name", "resource_group_name"]
}

resource_type "azurerm_resource_group" {
  identity = ["name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_role_assignment" {
  identity = ["scope", "principal_id", "role_definition_name?", "role_definition_id?"]

  import {
    state_id = self.id
    lost "skip_service_principal_aad_check" {}
  }
}

resource_type "azurerm_role_definition" {
  identity = ["name", "scope"]

  import {
    state_id = self.id
  }
}

resource_type "azurerm_route" {
  identity = ["name", "route_table_name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.Network/routeTables/${self.route_table_name}/routes/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_route_table" {
  identity = ["name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.Network/routeTables/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_service_plan" {
  identity = ["name", "resource_group_name"]
}

resource_type "azurerm_storage_account" {
  identity = ["name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.Storage/storageAccounts/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_storage_account_network_rules" {
  identity = ["storage_account_id"]
}

resource_type "azurerm_storage_container" {
  identity = ["name", "storage_account_id?", "storage_account_name?"]

  import {
    state_id = self.id
  }
}

resource_type "azurerm_storage_management_policy" {
  identity = ["storage_account_id"]

  import {
    id       = "${self.storage_account_id}/managementPolicies/default"
    state_id = self.id
  }
}

resource_type "azurerm_storage_queue" {
  identity = ["name", "storage_account_id?", "storage_account_name?"]

  import {
    state_id = self.id
  }
}

resource_type "azurerm_storage_share" {
  identity = ["name", "storage_account_id?", "storage_account_name?"]

  import {
    state_id = self.id
  }
}

resource_type "azurerm_storage_table" {
  identity = ["name", "storage_account_id?", "storage_account_name?"]

  import {
    state_id = self.id
  }
}

resource_type "azurerm_subnet" {
  identity = ["name", "virtual_network_name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.Network/virtualNetworks/${self.virtual_network_name}/subnets/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_subnet_nat_gateway_association" {
  identity = ["subnet_id"]
}

resource_type "azurerm_subnet_network_security_group_association" {
  identity = ["subnet_id"]

  import {
    id       = self.subnet_id
    state_id = self.id
  }
}

resource_type "azurerm_subnet_route_table_association" {
  identity = ["subnet_id"]
}

resource_type "azurerm_user_assigned_identity" {
  identity = ["name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_virtual_network" {
  identity = ["name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.Network/virtualNetworks/${self.name}"
    state_id = self.id
  }
}

resource_type "azurerm_virtual_network_peering" {
  identity = ["name", "virtual_network_name", "resource_group_name"]

  import {
    id       = "/subscriptions/${provider.subscription_id}/resourceGroups/${self.resource_group_name}/providers/Microsoft.Network/virtualNetworks/${self.virtual_network_name}/virtualNetworkPeerings/${self.name}"
    state_id = self.id
    lost "triggers" {}
  }
}

resource_type "azurerm_windows_virtual_machine" {
  identity = ["name", "resource_group_name"]
}
