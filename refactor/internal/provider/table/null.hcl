provider "null" {
  scope        = []
  schema_typed = true
  verbatim     = ["triggers"]

  plans_defaults = true
}

resource_type "null_resource" {
  importable = false
  attributes = {
    id       = string
    triggers = map(string)
  }

  successor "terraform_data" {
    moved = true
    # The move leaves an object of strings, which neither a map nor a number equals.
    arguments = { triggers_replace = self.triggers == null ? null : { for k, v in self.triggers : k => tostring(v) } }
  }
}

data_source "null_data_source" {
  attributes = {
    has_computed_default = string
    id                   = string
    inputs               = map(string)
    outputs              = map(string)
    random               = string
  }
}
