terraform {
  required_providers {
    sandbox = { source = "planewright.io/planewright/sandbox" }
  }
}

variable "endpoint" {}
variable "round" { type = number }

provider "sandbox" {
  endpoint = var.endpoint
  token    = "tester"
}

resource "sandbox_bucket" "b" {
  name    = "b"
  size    = var.round
  readers = ["x", "y"]
  tags    = { a = "b" }
  rule {
    port    = 80
    sources = ["here"]
  }
  retention { keep_days = 3 }
}

resource "sandbox_topic" "t" {
  name    = "t"
  size    = var.round
  readers = []
  rule { port = 80 }
}

resource "sandbox_network" "n" {
  name = "n"
  tags = { team = "a" }
}

data "sandbox_network" "n" {
  tags = sandbox_network.n.tags
  name = sandbox_network.n.url == "" ? "" : "n"
}

resource "sandbox_volume" "v" { name = "v" }
resource "sandbox_gateway" "g" { name = "g" }
resource "sandbox_ticket" "t" { name = "t" }
resource "sandbox_nonce" "n" { name = "n" }

resource "sandbox_server" "s" {
  name       = "s"
  volume_ids = [sandbox_volume.v.id]
  interface { network_id = data.sandbox_network.n.id }
}

resource "sandbox_image" "i" {
  name   = "i"
  source = "there"
}

resource "sandbox_bucket_policy" "p" {
  bucket = "b"
}

resource "sandbox_flag" "f" {
  name  = "f"
  value = "on"
}

resource "sandbox_queue" "q" {
  name          = "q"
  delay_seconds = 5
}

resource "sandbox_log" "generated" {}

resource "sandbox_log" "namesake" {
  name   = sandbox_log.generated.name
  region = "south"
}

resource "sandbox_database" "d" {
  name                      = "d"
  pin                       = 9007199254740993
  key_pair                  = { public = "a", private = "b" }
  admin_password_wo         = "round ${var.round}"
  admin_password_wo_version = var.round
  user {
    name     = "u"
    password = sandbox_nonce.n.value
  }
}
