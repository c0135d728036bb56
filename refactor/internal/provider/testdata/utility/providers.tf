terraform {
  required_providers {
    local  = { source = "hashicorp/local", version = "~> 2.9" }
    null   = { source = "hashicorp/null", version = "~> 3.3" }
    random = { source = "hashicorp/random", version = "~> 3.9" }
    time   = { source = "hashicorp/time", version = "~> 0.14" }
    tls    = { source = "hashicorp/tls", version = "~> 4.3" }
  }
}
