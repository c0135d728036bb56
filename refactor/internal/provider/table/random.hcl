provider "random" {
  scope        = []
  schema_typed = true
  verbatim     = ["keepers", "length", "byte_length", "min", "max", "prefix", "seed"]

  plans_defaults = true
}

resource_type "random_bytes" {
  generated = true
  attributes = {
    base64  = string
    hex     = string
    keepers = map(string)
    length  = number
  }
  sensitive = ["base64", "hex"]

  import {
    state_id = self.base64
    secret   = true
    kept     = ["length"]
    lost "keepers" { replaces = true }
  }
}

resource_type "random_id" {
  generated = true
  attributes = {
    b64_std     = string
    b64_url     = string
    byte_length = number
    dec         = string
    hex         = string
    id          = string
    keepers     = map(string)
    prefix      = string
  }

  import {
    state_id = self.prefix == null || self.prefix == "" ? self.id : "${self.prefix},${self.id}"
    kept     = ["byte_length", "prefix"]
    lost "keepers" { replaces = true }
  }
}

resource_type "random_integer" {
  generated = true
  attributes = {
    id      = string
    keepers = map(string)
    max     = number
    min     = number
    result  = number
    seed    = string
  }

  import {
    state_id = "${self.result},${self.min},${self.max}${self.seed == null ? "" : ",${self.seed}"}"
    kept     = ["max", "min", "seed"]
    lost "keepers" { replaces = true }
  }
}

resource_type "random_password" {
  generated = true
  attributes = {
    bcrypt_hash      = string
    id               = string
    keepers          = map(string)
    length           = number
    lower            = bool
    min_lower        = number
    min_numeric      = number
    min_special      = number
    min_upper        = number
    number           = bool
    numeric          = bool
    override_special = string
    result           = string
    special          = bool
    upper            = bool
  }
  sensitive = ["bcrypt_hash", "result"]

  import {
    state_id = self.result
    secret   = true
    kept     = ["length"]
    lost "keepers" { replaces = true }
    lost "lower" {
      default  = true
      replaces = true
    }
    lost "number" {
      default  = true
      replaces = true
    }
    lost "numeric" {
      default  = true
      replaces = true
    }
    lost "special" {
      default  = true
      replaces = true
    }
    lost "upper" {
      default  = true
      replaces = true
    }
    lost "min_lower" {
      default  = 0
      replaces = true
    }
    lost "min_numeric" {
      default  = 0
      replaces = true
    }
    lost "min_special" {
      default  = 0
      replaces = true
    }
    lost "min_upper" {
      default  = 0
      replaces = true
    }
    lost "override_special" { replaces = true }
  }
}

resource_type "random_pet" {
  generated  = true
  importable = false
  attributes = {
    id        = string
    keepers   = map(string)
    length    = number
    prefix    = string
    separator = string
  }
}

resource_type "random_shuffle" {
  generated  = true
  importable = false
  attributes = {
    id           = string
    input        = list(string)
    keepers      = map(string)
    result       = list(string)
    result_count = number
    seed         = string
  }
}

resource_type "random_string" {
  generated = true
  attributes = {
    id               = string
    keepers          = map(string)
    length           = number
    lower            = bool
    min_lower        = number
    min_numeric      = number
    min_special      = number
    min_upper        = number
    number           = bool
    numeric          = bool
    override_special = string
    result           = string
    special          = bool
    upper            = bool
  }

  import {
    state_id = self.result
    kept     = ["length"]
    lost "keepers" { replaces = true }
    lost "lower" {
      default  = true
      replaces = true
    }
    lost "number" {
      default  = true
      replaces = true
    }
    lost "numeric" {
      default  = true
      replaces = true
    }
    lost "special" {
      default  = true
      replaces = true
    }
    lost "upper" {
      default  = true
      replaces = true
    }
    lost "min_lower" {
      default  = 0
      replaces = true
    }
    lost "min_numeric" {
      default  = 0
      replaces = true
    }
    lost "min_special" {
      default  = 0
      replaces = true
    }
    lost "min_upper" {
      default  = 0
      replaces = true
    }
    lost "override_special" { replaces = true }
  }
}

resource_type "random_uuid" {
  generated = true
  attributes = {
    id      = string
    keepers = map(string)
    result  = string
  }

  import {
    state_id = self.result
    kept     = []
    lost "keepers" { replaces = true }
  }
}

resource_type "random_uuid4" {
  generated = true
  attributes = {
    id      = string
    keepers = map(string)
    result  = string
  }

  import {
    state_id = self.result
    kept     = []
    lost "keepers" { replaces = true }
  }
}

resource_type "random_uuid7" {
  generated = true
  attributes = {
    id      = string
    keepers = map(string)
    result  = string
  }

  import {
    state_id = self.result
    kept     = []
    lost "keepers" { replaces = true }
  }
}
