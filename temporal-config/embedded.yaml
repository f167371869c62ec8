# Settings of the embedded Temporal server (`temporal server start-dev`), read when Stellwerk starts.

# Each entry becomes a --dynamic-config-value.
dynamicConfig:
  # The default of 20 polls a second adds up to 50 ms to every hop of a run.
  history.transferProcessorMaxPollRPS: 1000
  # Hands an activity straight back to the worker that asked for it.
  system.enableActivityEagerExecution: true
  # Where tasks back up, workspaces are served in turn.
  matching.useNewMatcher: true
  matching.enableFairness: true
  # Tasks that were queued without fairness are still served.
  matching.enableMigration: true
  # The list of executions lags by up to a second. A run that has ended by then is written to it once, not twice.
  history.visibilityProcessorMaxPollRPS: 1
  history.visibilityTaskBatchSize: 1000
  # The default keeps 128,000 executions in memory for an hour, ended ones too.
  history.hostLevelCacheMaxSize: 1000
  # Otherwise the server reports to its makers, and the Web UI announces updates.
  frontend.enableServerVersionCheck: false

# Each entry becomes a --sqlite-pragma.
sqlitePragmas:
  journal_mode: WAL
  # A power cut can undo the last commits, and no more. The relay makes up for them from MongoDB.
  synchronous: NORMAL
