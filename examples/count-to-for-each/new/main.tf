locals {
  queues = ["orders", "emails"]
}

resource "terraform_data" "queue" {
  for_each = toset(local.queues)
  input    = { name = each.key }
}
