# Dynamic configuration of the Temporal server in docker-compose.yml. embedded.yaml gives the reasons.
history.transferProcessorMaxPollRPS:
  - value: 1000
system.enableActivityEagerExecution:
  - value: true
matching.useNewMatcher:
  - value: true
matching.enableFairness:
  - value: true
matching.enableMigration:
  - value: true
frontend.enableServerVersionCheck:
  - value: false
