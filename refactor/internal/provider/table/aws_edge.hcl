# AWS: load balancers, DNS, CloudFront and WAF.

resource_type "aws_alb" {
  identity = ["name"]

  import {
    state_id = self.arn
  }

  successor "aws_lb" {}
}

resource_type "aws_alb_listener" {
  identity = ["load_balancer_arn", "port"]

  import {
    state_id = self.arn
  }

  successor "aws_lb_listener" {}
}

resource_type "aws_alb_listener_certificate" {
  identity = ["listener_arn", "certificate_arn"]

  import {
    id = "${self.listener_arn}_${self.certificate_arn}"
  }

  successor "aws_lb_listener_certificate" {}
}

resource_type "aws_alb_listener_rule" {
  import {
    state_id = self.arn
  }

  successor "aws_lb_listener_rule" {}
}

resource_type "aws_alb_target_group" {
  identity = ["name"]

  import {
    state_id = self.arn
    kept     = ["name", "port", "protocol", "tags", "vpc_id"]
    lost "lambda_multi_value_headers_enabled" { default = false }
    lost "proxy_protocol_v2" { default = false }
  }

  successor "aws_lb_target_group" {}
}

resource_type "aws_alb_target_group_attachment" {
  identity = ["target_group_arn", "target_id", "port?"]

  import {
    id = "${self.target_group_arn},${self.target_id}${self.port == null || self.port == 0 ? "" : ",${self.port}"}"
  }

  successor "aws_lb_target_group_attachment" {}
}

resource_type "aws_cloudfront_cache_policy" {
  identity = ["name"]
  global   = true

  import {
    state_id = self.id
  }
}

resource_type "aws_cloudfront_distribution" {
  identity = ["aliases"]
  global   = true

  import {
    state_id = self.id
    lost "retain_on_delete" { default = false }
    lost "wait_for_deployment" { default = true }
  }
}

resource_type "aws_cloudfront_function" {
  identity = ["name"]
  global   = true

  import {
    id = self.name
    lost "publish" {
      default  = true
      imported = null
    }
  }
}

resource_type "aws_cloudfront_origin_access_control" {
  identity = ["name"]
  global   = true

  import {
    state_id = self.id
    kept     = ["name", "origin_access_control_origin_type", "signing_behavior", "signing_protocol"]
  }
}

resource_type "aws_cloudfront_origin_request_policy" {
  identity = ["name"]
  global   = true

  import {
    state_id = self.id
  }
}

resource_type "aws_cloudfront_response_headers_policy" {
  identity = ["name"]
  global   = true

  import {
    state_id = self.id
  }
}

resource_type "aws_lb" {
  identity = ["name"]

  import {
    state_id = self.arn
    kept     = ["internal", "load_balancer_type", "name", "security_groups", "subnets", "tags"]
  }
}

resource_type "aws_lb_listener" {
  identity = ["load_balancer_arn", "port"]

  import {
    state_id = self.arn
    kept     = ["default_action", "load_balancer_arn", "port", "protocol"]
  }
}

resource_type "aws_lb_listener_certificate" {
  identity = ["listener_arn", "certificate_arn"]

  import {
    id = "${self.listener_arn}_${self.certificate_arn}"
  }
}

resource_type "aws_lb_listener_rule" {
  import {
    state_id = self.arn
    kept     = ["action", "condition", "listener_arn", "priority"]
  }
}

resource_type "aws_lb_target_group" {
  identity = ["name"]

  import {
    state_id = self.arn
    kept     = ["name", "port", "protocol", "tags", "vpc_id"]
    lost "lambda_multi_value_headers_enabled" { default = false }
    lost "proxy_protocol_v2" { default = false }
  }
}

resource_type "aws_lb_target_group_attachment" {
  identity = ["target_group_arn", "target_id", "port?"]

  import {
    id   = "${self.target_group_arn},${self.target_id}${self.port == null || self.port == 0 ? "" : ",${self.port}"}"
    kept = ["port", "target_group_arn", "target_id"]
  }
}

resource_type "aws_route53_health_check" {
  global = true

  import {
    state_id = self.id
    kept     = ["failure_threshold", "fqdn", "port", "request_interval", "resource_path", "type"]
  }
}

resource_type "aws_route53_record" {
  identity = ["zone_id", "name", "type", "set_identifier?"]
  global   = true

  import {
    id   = "${self.zone_id}_${self.name}_${self.type}${self.set_identifier == null || self.set_identifier == "" ? "" : "_${self.set_identifier}"}"
    kept = ["name", "records", "set_identifier", "ttl", "type", "weighted_routing_policy", "zone_id"]

    # By identity, a name with capitals and a final dot plans a replacement.
    only_id = true
    lost "allow_overwrite" { default = false }
  }
}

resource_type "aws_route53_resolver_query_log_config" {
  identity = ["name"]

  import {
    state_id = self.id
  }
}

resource_type "aws_route53_resolver_query_log_config_association" {
  identity = ["resolver_query_log_config_id", "resource_id"]

  import {
    state_id = self.id
  }
}

resource_type "aws_route53_zone" {
  identity = ["name", "vpc?"]
  global   = true

  import {
    state_id = self.zone_id
    kept     = ["comment", "name", "tags"]
    lost "force_destroy" { default = false }
  }
}

resource_type "aws_service_discovery_private_dns_namespace" {
  identity = ["name", "vpc"]

  import {
    state_id = "${self.id}:${self.vpc}"
    kept     = ["name", "vpc"]
  }
}

resource_type "aws_service_discovery_service" {
  identity = ["name", "namespace_id?", "dns_config.namespace_id?"]

  import {
    state_id = self.id
    kept     = ["dns_config", "name"]
    lost "force_destroy" { default = false }
  }
}

resource_type "aws_wafv2_ip_set" {
  identity = ["name", "scope"]

  import {
    state_id = "${self.id}/${self.name}/${self.scope}"
    kept     = ["addresses", "ip_address_version", "name", "scope"]
  }
}

resource_type "aws_wafv2_regex_pattern_set" {
  identity = ["name", "scope"]

  import {
    state_id = "${self.id}/${self.name}/${self.scope}"
    kept     = ["name", "regular_expression", "scope"]
  }
}

resource_type "aws_wafv2_web_acl" {
  identity = ["name", "scope"]

  import {
    state_id = "${self.id}/${self.name}/${self.scope}"
    kept     = ["default_action", "name", "scope", "visibility_config"]
  }
}

resource_type "aws_wafv2_web_acl_association" {
  identity = ["resource_arn"]

  import {
    id   = "${self.web_acl_arn},${self.resource_arn}"
    kept = ["resource_arn", "web_acl_arn"]
  }
}

resource_type "aws_wafv2_web_acl_logging_configuration" {
  identity = ["resource_arn"]

  import {
    id   = self.resource_arn
    kept = ["log_destination_configs", "resource_arn"]
  }
}

resource_type "aws_wafv2_web_acl_rule" {
  identity = ["web_acl_arn", "name"]

  import {
    id = "${self.web_acl_arn},${self.name}"
  }
}
