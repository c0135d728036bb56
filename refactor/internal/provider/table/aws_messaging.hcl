# AWS: logs, events, topics and queues.

resource_type "aws_cloudtrail" {
  identity = ["name"]

  import {
    state_id = self.arn
  }
}

resource_type "aws_cloudwatch_dashboard" {
  identity = ["dashboard_name"]

  import {
    id = self.dashboard_name
  }
}

resource_type "aws_cloudwatch_event_bus" {
  identity = ["name"]
  derived  = { id = self.name }

  import {
    id   = self.name
    kept = ["name", "tags"]
  }
}

resource_type "aws_cloudwatch_event_rule" {
  identity = ["name", "event_bus_name?"]

  import {
    id   = "${self.event_bus_name == null ? "default" : self.event_bus_name}/${self.name}"
    kept = ["description", "event_bus_name", "event_pattern", "name", "schedule_expression", "tags"]
    lost "force_destroy" { default = false }
  }
}

resource_type "aws_cloudwatch_event_target" {
  identity = ["rule", "arn", "target_id?", "event_bus_name?"]

  import {
    id   = "${self.event_bus_name == null ? "default" : self.event_bus_name}/${self.rule}/${self.target_id}"
    kept = ["arn", "event_bus_name", "rule", "target_id"]
    lost "force_destroy" { default = false }
  }
}

resource_type "aws_cloudwatch_log_group" {
  identity = ["name"]
  derived  = { id = self.name }

  import {
    id   = self.name
    kept = ["kms_key_id", "name", "region", "retention_in_days", "tags"]
    lost "skip_destroy" { default = false }
  }
}

resource_type "aws_cloudwatch_log_metric_filter" {
  identity = ["log_group_name", "name"]

  import {
    id   = "${self.log_group_name}:${self.name}"
    kept = ["log_group_name", "metric_transformation", "name", "pattern"]
  }
}

resource_type "aws_cloudwatch_log_resource_policy" {
  identity = ["policy_name"]

  import {
    id   = self.policy_name
    kept = ["policy_document", "policy_name"]
  }
}

resource_type "aws_cloudwatch_log_stream" {
  identity = ["log_group_name", "name"]

  import {
    id   = "${self.log_group_name}:${self.name}"
    kept = ["log_group_name", "name"]
  }
}

resource_type "aws_cloudwatch_log_subscription_filter" {
  identity = ["log_group_name", "name"]

  import {
    id = "${self.log_group_name}|${self.name}"
  }
}

resource_type "aws_cloudwatch_metric_alarm" {
  identity = ["alarm_name"]

  import {
    id = self.alarm_name
  }
}

resource_type "aws_cloudwatch_query_definition" {
  identity = ["name"]
}

resource_type "aws_kinesis_firehose_delivery_stream" {
  identity = ["name"]

  import {
    state_id = self.arn
  }
}

resource_type "aws_kinesis_stream" {
  identity = ["name"]

  import {
    id   = self.name
    kept = ["name", "shard_count"]
    lost "enforce_consumer_deletion" { default = false }
  }
}

resource_type "aws_resourcegroups_group" {
  identity = ["name"]

  import {
    id   = self.name
    kept = ["name", "resource_query"]
  }
}

resource_type "aws_ses_domain_dkim" {
  identity = ["domain"]

  import {
    id   = self.domain
    kept = ["domain"]
  }
}

resource_type "aws_ses_domain_identity" {
  identity = ["domain"]

  import {
    id   = self.domain
    kept = ["domain"]
  }
}

resource_type "aws_sfn_state_machine" {
  identity = ["name"]

  import {
    state_id = self.arn
  }
}

resource_type "aws_sns_topic" {
  identity = ["name"]

  import {
    state_id = self.arn
    kept     = ["display_name", "name", "region", "tags"]
  }

  inline "policy" "aws_sns_topic_policy" {
    arguments = { arn = self.arn }
  }
}

resource_type "aws_sns_topic_policy" {
  identity = ["arn"]

  import {
    id   = self.arn
    kept = ["arn", "policy"]
  }
}

resource_type "aws_sns_topic_subscription" {
  identity = ["topic_arn", "protocol", "endpoint"]

  import {
    state_id = self.arn
    kept     = ["endpoint", "protocol", "topic_arn"]
    lost "confirmation_timeout_in_minutes" {
      default  = 1
      imported = null
    }
    lost "endpoint_auto_confirms" { default = false }
  }
}

resource_type "aws_sqs_queue" {
  identity = ["name"]

  import {
    state_id = self.url
  }

  inline "policy" "aws_sqs_queue_policy" {
    arguments = { queue_url = self.id }
  }

  inline "redrive_policy" "aws_sqs_queue_redrive_policy" {
    arguments = { queue_url = self.id }
  }
}

resource_type "aws_sqs_queue_policy" {
  identity = ["queue_url"]

  import {
    id = self.queue_url
  }
}

resource_type "aws_sqs_queue_redrive_policy" {
  identity = ["queue_url"]

  import {
    id = self.queue_url
  }
}
