locals {
  queues = ["orders", "emails"]
}

resource "terraform_data" "q" {
  count = length(local.queues)
  input = { name = local.queues[count.index] }
}
