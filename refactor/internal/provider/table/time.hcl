provider "time" {
  scope        = []
  schema_typed = true
  verbatim     = ["triggers"]
}

resource_type "time_offset" {
  generated = true
  attributes = {
    base_rfc3339   = string
    day            = number
    hour           = number
    id             = string
    minute         = number
    month          = number
    offset_days    = number
    offset_hours   = number
    offset_minutes = number
    offset_months  = number
    offset_seconds = number
    offset_years   = number
    rfc3339        = string
    second         = number
    triggers       = map(string)
    unix           = number
    year           = number
  }

  import {
    id = self.base_rfc3339 == null ? null : join(",", [
      for part in [self.base_rfc3339, self.offset_years, self.offset_months, self.offset_days, self.offset_hours, self.offset_minutes, self.offset_seconds] :
      part == null ? "" : part
    ])
    kept = ["base_rfc3339", "offset_days", "offset_hours"]
    lost "triggers" {
      imported = {}
      replaces = true
    }
  }
}

resource_type "time_rotating" {
  generated = true
  attributes = {
    day              = number
    hour             = number
    id               = string
    minute           = number
    month            = number
    rfc3339          = string
    rotation_days    = number
    rotation_hours   = number
    rotation_minutes = number
    rotation_months  = number
    rotation_rfc3339 = string
    rotation_years   = number
    second           = number
    triggers         = map(string)
    unix             = number
    year             = number
  }

  import {
    state_id = join(",", [
      for part in [self.rfc3339, self.rotation_years, self.rotation_months, self.rotation_days, self.rotation_hours, self.rotation_minutes] :
      part == null ? "" : part
    ])
    kept = ["rotation_days"]
    lost "triggers" {
      imported = {}
      replaces = true
    }
  }
}

resource_type "time_sleep" {
  attributes = {
    create_duration  = string
    destroy_duration = string
    id               = string
    triggers         = map(string)
  }

  import {
    id   = join(",", [for part in [self.create_duration, self.destroy_duration] : part == null ? "" : part])
    kept = ["create_duration", "destroy_duration"]
    lost "triggers" {
      imported = {}
      replaces = true
    }
  }
}

resource_type "time_static" {
  identity  = ["rfc3339"]
  generated = true
  attributes = {
    day      = number
    hour     = number
    id       = string
    minute   = number
    month    = number
    rfc3339  = string
    second   = number
    triggers = map(string)
    unix     = number
    year     = number
  }

  import {
    id   = self.rfc3339
    kept = ["rfc3339"]
    lost "triggers" {
      imported = {}
      replaces = true
    }
  }
}
