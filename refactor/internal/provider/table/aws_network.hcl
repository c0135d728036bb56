# AWS: VPC networking.

resource_type "aws_customer_gateway" {
  identity = ["ip_address", "bgp_asn"]

  import {
    state_id = self.id
    kept     = ["bgp_asn", "ip_address", "tags", "type"]
  }
}

resource_type "aws_default_security_group" {
  identity = ["vpc_id"]

  import {
    state_id = self.id
    kept     = ["vpc_id"]
    lost "revoke_rules_on_delete" { default = false }
  }
}

resource_type "aws_default_vpc" {
  import {
    state_id = self.id
    lost "force_destroy" { default = false }
  }
}

resource_type "aws_egress_only_internet_gateway" {
  identity = ["vpc_id"]

  import {
    state_id = self.id
    kept     = ["vpc_id"]
  }
}

resource_type "aws_eip" {
  generated = true

  import {
    state_id = self.id
    kept     = ["domain", "tags"]
    lost "associate_with_private_ip" {}
  }
}

resource_type "aws_flow_log" {
  import {
    state_id = self.id
    kept     = ["log_destination", "log_destination_type", "traffic_type", "vpc_id"]
  }
}

resource_type "aws_internet_gateway" {
  identity = ["vpc_id"]

  import {
    state_id = self.id
    kept     = ["tags", "vpc_id"]
  }
}

resource_type "aws_nat_gateway" {
  identity = ["allocation_id"]

  import {
    state_id = self.id
  }
}

resource_type "aws_network_acl" {
  import {
    state_id = self.id
    kept     = ["tags", "vpc_id"]
  }

  inline "ingress" "aws_network_acl_rule" {
    each = true
    arguments = {
      network_acl_id = self.id
      rule_number    = item.rule_no
      egress         = null
    }
  }

  inline "egress" "aws_network_acl_rule" {
    each = true
    arguments = {
      network_acl_id = self.id
      rule_number    = item.rule_no
      egress         = true
    }
  }
}

resource_type "aws_network_acl_rule" {
  identity = ["network_acl_id", "rule_number", "egress?"]

  import {
    id   = "${self.network_acl_id}:${self.rule_number}:${self.protocol}:${self.egress == true}"
    kept = ["cidr_block", "egress", "from_port", "network_acl_id", "protocol", "rule_action", "rule_number", "to_port"]
  }
}

resource_type "aws_route" {
  identity = ["route_table_id", "destination_cidr_block?", "destination_ipv6_cidr_block?", "destination_prefix_list_id?"]

  import {
    id   = "${self.route_table_id}_${compact([self.destination_cidr_block, self.destination_ipv6_cidr_block, self.destination_prefix_list_id])[0]}"
    kept = ["destination_cidr_block", "gateway_id", "route_table_id"]
  }
}

resource_type "aws_route_table" {
  import {
    state_id = self.id
    kept     = ["tags", "vpc_id"]
  }

  inline "route" "aws_route" {
    each = true
    arguments = {
      route_table_id              = self.id
      destination_cidr_block      = try(item.cidr_block, null)
      destination_ipv6_cidr_block = try(item.ipv6_cidr_block, null)
      destination_prefix_list_id  = try(item.destination_prefix_list_id, null)
    }
  }
}

resource_type "aws_route_table_association" {
  identity = ["subnet_id?", "gateway_id?"]

  import {
    id   = "${compact([self.subnet_id, self.gateway_id])[0]}/${self.route_table_id}"
    kept = ["route_table_id", "subnet_id"]
  }
}

resource_type "aws_security_group" {
  identity = ["name", "vpc_id?"]

  import {
    state_id = self.id
    kept     = ["description", "egress", "ingress", "name", "name_prefix", "tags", "vpc_id"]
    lost "revoke_rules_on_delete" { default = false }
  }

  # No state holds the IDs of these two, so they only lead to a suggestion.
  inline "ingress" "aws_vpc_security_group_ingress_rule" {
    each = true
    when = try(length(item.cidr_blocks), 0) == 1
    arguments = {
      security_group_id = self.id
      ip_protocol       = item.protocol
      from_port         = item.from_port
      to_port           = item.to_port
      cidr_ipv4         = item.cidr_blocks[0]
    }
  }

  inline "egress" "aws_vpc_security_group_egress_rule" {
    each = true
    when = try(length(item.cidr_blocks), 0) == 1
    arguments = {
      security_group_id = self.id
      ip_protocol       = item.protocol
      from_port         = item.from_port
      to_port           = item.to_port
      cidr_ipv4         = item.cidr_blocks[0]
    }
  }

  inline "ingress" "aws_security_group_rule" {
    each = true
    when = try(length(item.security_groups), 0) == 0
    arguments = {
      security_group_id        = self.id
      type                     = "ingress"
      protocol                 = item.protocol
      from_port                = item.from_port
      to_port                  = item.to_port
      cidr_blocks              = try(item.cidr_blocks, null)
      ipv6_cidr_blocks         = try(item.ipv6_cidr_blocks, null)
      prefix_list_ids          = try(item.prefix_list_ids, null)
      self                     = try(item.self, null)
      source_security_group_id = null
    }
  }

  inline "egress" "aws_security_group_rule" {
    each = true
    when = try(length(item.security_groups), 0) == 0
    arguments = {
      security_group_id        = self.id
      type                     = "egress"
      protocol                 = item.protocol
      from_port                = item.from_port
      to_port                  = item.to_port
      cidr_blocks              = try(item.cidr_blocks, null)
      ipv6_cidr_blocks         = try(item.ipv6_cidr_blocks, null)
      prefix_list_ids          = try(item.prefix_list_ids, null)
      self                     = try(item.self, null)
      source_security_group_id = null
    }
  }
}

resource_type "aws_security_group_rule" {
  identity = ["security_group_id", "type", "protocol", "from_port", "to_port", "cidr_blocks?", "ipv6_cidr_blocks?", "prefix_list_ids?", "source_security_group_id?", "self?"]

  import {
    id = join("_", flatten([
      self.security_group_id, self.type, self.protocol == "-1" ? "all" : self.protocol,
      self.from_port, self.protocol == "-1" || self.protocol == "all" ? 65536 : self.to_port,
      [for list in [self.cidr_blocks, self.ipv6_cidr_blocks, self.prefix_list_ids] : list if list != null],
      compact([self.self == true ? "self" : "", self.source_security_group_id]),
    ]))
    kept = ["cidr_blocks", "description", "from_port", "protocol", "security_group_id", "self", "source_security_group_id", "to_port", "type"]
  }

  successor "aws_vpc_security_group_ingress_rule" {
    when = self.type == "ingress"
    # This is empty where the old resource stands for several rules.
    state_id = self.security_group_rule_id
    arguments = {
      security_group_id            = self.security_group_id
      ip_protocol                  = self.protocol == "all" ? "-1" : self.protocol
      from_port                    = self.protocol == "-1" || self.protocol == "all" ? null : self.from_port
      to_port                      = self.protocol == "-1" || self.protocol == "all" ? null : self.to_port
      cidr_ipv4                    = try(self.cidr_blocks[0], null)
      cidr_ipv6                    = try(self.ipv6_cidr_blocks[0], null)
      prefix_list_id               = try(self.prefix_list_ids[0], null)
      referenced_security_group_id = self.self == true ? self.security_group_id : self.source_security_group_id
    }
  }

  successor "aws_vpc_security_group_egress_rule" {
    when = self.type == "egress"
    # This is empty where the old resource stands for several rules.
    state_id = self.security_group_rule_id
    arguments = {
      security_group_id            = self.security_group_id
      ip_protocol                  = self.protocol == "all" ? "-1" : self.protocol
      from_port                    = self.protocol == "-1" || self.protocol == "all" ? null : self.from_port
      to_port                      = self.protocol == "-1" || self.protocol == "all" ? null : self.to_port
      cidr_ipv4                    = try(self.cidr_blocks[0], null)
      cidr_ipv6                    = try(self.ipv6_cidr_blocks[0], null)
      prefix_list_id               = try(self.prefix_list_ids[0], null)
      referenced_security_group_id = self.self == true ? self.security_group_id : self.source_security_group_id
    }
  }
}

resource_type "aws_subnet" {
  identity = ["vpc_id", "cidr_block"]

  import {
    state_id = self.id
    kept     = ["availability_zone", "cidr_block", "map_public_ip_on_launch", "tags", "vpc_id"]
  }
}

resource_type "aws_vpc" {
  import {
    state_id = self.id
    kept     = ["cidr_block", "enable_dns_hostnames", "enable_dns_support", "instance_tenancy", "tags"]
    lost "ipv4_ipam_pool_id" { replaces = true }
    lost "ipv4_netmask_length" { replaces = true }
  }
}

resource_type "aws_vpc_dhcp_options" {
  import {
    state_id = self.id
    kept     = ["domain_name"]
  }
}

resource_type "aws_vpc_dhcp_options_association" {
  identity = ["vpc_id"]

  import {
    id   = self.vpc_id
    kept = ["dhcp_options_id", "vpc_id"]
  }
}

resource_type "aws_vpc_endpoint" {
  identity = ["vpc_id", "service_name", "vpc_endpoint_type?"]

  import {
    state_id = self.id
    kept     = ["service_name", "tags", "vpc_id"]
    lost "auto_accept" {}
  }
}

resource_type "aws_vpc_ipv4_cidr_block_association" {
  identity = ["vpc_id", "cidr_block"]
}

resource_type "aws_vpc_security_group_egress_rule" {
  identity = ["security_group_id", "ip_protocol", "from_port?", "to_port?", "cidr_ipv4?", "cidr_ipv6?", "prefix_list_id?", "referenced_security_group_id?"]

  import {
    state_id = self.id
    kept     = ["cidr_ipv4", "description", "from_port", "ip_protocol", "security_group_id", "tags", "to_port"]
  }
}

resource_type "aws_vpc_security_group_ingress_rule" {
  identity = ["security_group_id", "ip_protocol", "from_port?", "to_port?", "cidr_ipv4?", "cidr_ipv6?", "prefix_list_id?", "referenced_security_group_id?"]

  import {
    state_id = self.id
    kept     = ["cidr_ipv4", "description", "from_port", "ip_protocol", "security_group_id", "tags", "to_port"]
  }
}

resource_type "aws_vpn_connection" {
  import {
    state_id = self.id
  }
}

resource_type "aws_vpn_gateway" {
  identity = ["vpc_id"]

  import {
    state_id = self.id
    kept     = ["tags", "vpc_id"]
  }
}

resource_type "aws_vpn_gateway_attachment" {
  identity   = ["vpc_id", "vpn_gateway_id"]
  importable = false
}

resource_type "aws_vpn_gateway_route_propagation" {
  identity   = ["route_table_id", "vpn_gateway_id"]
  importable = false
}
