provider "terraform" {
  scope    = []
  verbatim = ["input", "triggers_replace"]

  plans_defaults = true
}

resource_type "terraform_data" {
  attributes = { id = string }
  derived    = { output = self.input }

  import {
    state_id = self.id
    kept     = []
    lost "input" {}
    lost "triggers_replace" { replaces = true }
  }
}
