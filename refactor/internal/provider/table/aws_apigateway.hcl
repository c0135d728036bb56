# AWS: API Gateway.

resource_type "aws_api_gateway_account" {
  import {
    state_id = self.id
  }
}

resource_type "aws_api_gateway_base_path_mapping" {
  identity = ["domain_name", "base_path?"]

  import {
    id   = "${self.domain_name}/${self.base_path == null || self.base_path == "" ? "" : "${self.base_path}"}${self.domain_name_id == null || self.domain_name_id == "" ? "" : "/${self.domain_name_id}"}"
    kept = ["api_id", "base_path", "domain_name"]
  }
}

resource_type "aws_api_gateway_deployment" {
  import {
    state_id = "${self.rest_api_id}/${self.id}"
    kept     = ["rest_api_id"]
    lost "triggers" { replaces = true }
    lost "variables" { replaces = true }
  }
}

resource_type "aws_api_gateway_domain_name" {
  identity = ["domain_name"]

  import {
    state_id = self.id
    kept     = ["certificate_arn", "domain_name"]
    lost "certificate_body" { replaces = true }
    lost "certificate_chain" { replaces = true }
    lost "certificate_private_key" { replaces = true }
  }
}

resource_type "aws_api_gateway_gateway_response" {
  identity = ["rest_api_id", "response_type"]

  import {
    id   = "${self.rest_api_id}/${self.response_type}"
    kept = ["response_type", "rest_api_id", "status_code"]
  }
}

resource_type "aws_api_gateway_integration" {
  identity = ["rest_api_id", "resource_id", "http_method"]

  import {
    id   = "${self.rest_api_id}/${self.resource_id}/${self.http_method}"
    kept = ["http_method", "resource_id", "rest_api_id", "type"]
  }
}

resource_type "aws_api_gateway_integration_response" {
  identity = ["rest_api_id", "resource_id", "http_method", "status_code"]

  import {
    id   = "${self.rest_api_id}/${self.resource_id}/${self.http_method}/${self.status_code}"
    kept = ["http_method", "resource_id", "rest_api_id", "status_code"]
  }
}

resource_type "aws_api_gateway_method" {
  identity = ["rest_api_id", "resource_id", "http_method"]

  import {
    id   = "${self.rest_api_id}/${self.resource_id}/${self.http_method}"
    kept = ["authorization", "http_method", "resource_id", "rest_api_id"]
  }
}

resource_type "aws_api_gateway_method_response" {
  identity = ["rest_api_id", "resource_id", "http_method", "status_code"]

  import {
    id   = "${self.rest_api_id}/${self.resource_id}/${self.http_method}/${self.status_code}"
    kept = ["http_method", "resource_id", "rest_api_id", "status_code"]
  }
}

resource_type "aws_api_gateway_method_settings" {
  identity = ["rest_api_id", "stage_name", "method_path"]

  import {
    id   = "${self.rest_api_id}/${self.stage_name}/${self.method_path}"
    kept = ["method_path", "rest_api_id", "settings", "stage_name"]
  }
}

resource_type "aws_api_gateway_resource" {
  identity = ["rest_api_id", "parent_id", "path_part"]

  import {
    state_id = "${self.rest_api_id}/${self.id}"
    kept     = ["parent_id", "path_part", "rest_api_id"]
  }
}

resource_type "aws_api_gateway_rest_api" {
  import {
    state_id = self.id
    kept     = ["description", "name"]
    lost "body" {}
    lost "put_rest_api_mode" {}
  }
}

resource_type "aws_api_gateway_stage" {
  identity = ["rest_api_id", "stage_name"]

  import {
    id   = "${self.rest_api_id}/${self.stage_name}"
    kept = ["deployment_id", "rest_api_id", "stage_name"]
  }
}

resource_type "aws_api_gateway_usage_plan" {
  import {
    state_id = self.id
    kept     = ["name"]
  }
}

resource_type "aws_apigatewayv2_api" {
  import {
    state_id = self.id
    kept     = ["name", "protocol_type"]
    lost "body" {}
  }
}

resource_type "aws_apigatewayv2_integration" {
  import {
    state_id = "${self.api_id}/${self.id}"
  }
}

resource_type "aws_apigatewayv2_route" {
  identity = ["api_id", "route_key"]

  import {
    state_id = "${self.api_id}/${self.id}"
    kept     = ["api_id", "route_key"]
  }
}

resource_type "aws_apigatewayv2_stage" {
  identity = ["api_id", "name"]

  import {
    id   = "${self.api_id}/${self.name}"
    kept = ["api_id", "name"]
  }
}
