resource "sandbox_pipeline" "p" {
  name   = "p"
  source = { repository = "r" }
  steps  = [{ command = "a", weight = 0.1 }]
  checks = [{ command = "b" }]
  hooks  = { before = { command = "c" } }
  schedule { cron = "@daily" }
  stage { name = "one" }
}
