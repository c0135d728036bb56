resource "random_uuid" "app" {}

resource "random_uuid" "kept" {
  keepers = { a = "b" }
}

resource "random_uuid4" "app" {}

resource "random_uuid7" "app" {}

resource "random_id" "app" {
  byte_length = 4
}

resource "random_id" "prefixed" {
  byte_length = 4
  prefix      = "a,b-"
}

resource "random_id" "kept" {
  byte_length = 4
  keepers     = { a = "b" }
}

resource "random_integer" "app" {
  min = -5
  max = 9
}

resource "random_integer" "seeded" {
  min  = 1
  max  = 9
  seed = "a"
}

resource "random_integer" "kept" {
  min     = 1
  max     = 9
  keepers = { a = "b" }
}

resource "random_bytes" "app" {
  length = 8
}

resource "random_bytes" "kept" {
  length  = 8
  keepers = { a = "b" }
}

resource "random_string" "app" {
  length = 8
}

resource "random_string" "plain" {
  length  = 8
  special = false
}

resource "random_string" "digits" {
  length      = 8
  min_numeric = 2
}

resource "random_string" "dashes" {
  length           = 8
  override_special = "-"
}

resource "random_string" "kept" {
  length  = 8
  keepers = { a = "b" }
}

resource "random_password" "app" {
  length = 8
}

resource "random_password" "plain" {
  length = 8
  upper  = false
}

resource "time_static" "app" {
  rfc3339  = "2025-02-03T09:00:00Z"
  triggers = {}
}

resource "time_static" "now" {
  triggers = {}
}

resource "time_static" "unset" {}

resource "time_offset" "app" {
  base_rfc3339 = "2025-02-03T09:00:00Z"
  offset_days  = 1
  offset_hours = 2
  triggers     = {}
}

resource "time_offset" "unset" {
  offset_days = 1
}

resource "time_rotating" "app" {
  rotation_days = 30
  triggers      = {}
}

resource "time_rotating" "unset" {
  rotation_days = 30
}

resource "time_sleep" "app" {
  create_duration  = "1ms"
  destroy_duration = "2ms"
  triggers         = {}
}

resource "time_sleep" "unset" {
  create_duration = "1ms"
}

resource "terraform_data" "app" {}

resource "terraform_data" "input" {
  input = "a"
}

resource "terraform_data" "triggered" {
  triggers_replace = ["a"]
}
