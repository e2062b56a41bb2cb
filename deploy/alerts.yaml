# For Prometheus's rule_files. Every node reports the same state, hence the max and min.
groups:
  - name: memoryportal
    rules:
      - alert: MemoryPortalDatabaseAway
        expr: min(memoryportal_database_up) == 0
        for: 1m
        annotations:
          summary: A node cannot reach the database, so agents run without memory.
      - alert: MemoryPortalModelNotReady
        expr: max(memoryportal_model_state{state="ready"}) == 0
        for: 15m
        annotations:
          summary: No worker has the models, so new rules wait and nothing is learned.
      - alert: MemoryPortalQueueStuck
        expr: max(memoryportal_queue_age_seconds{lane="live"}) > 600
        for: 5m
        annotations:
          summary: Work that is no part of an import has waited for ten minutes.
      - alert: MemoryPortalJobsFailing
        expr: max(memoryportal_failed_jobs) + max(memoryportal_failed_webhooks) > 0
        for: 30m
        annotations:
          summary: Jobs or webhooks keep failing. The admin and the log say which.
      - alert: MemoryPortalErrors
        expr: >
          sum(rate(memoryportal_request_duration_seconds_count{status="5xx"}[5m]))
          / sum(rate(memoryportal_request_duration_seconds_count[5m])) > 0.02
        for: 5m
        annotations:
          summary: More than 2% of requests fail.
      - alert: MemoryPortalRecallSlow
        expr: >
          histogram_quantile(0.95, sum by (le)
          (rate(memoryportal_request_duration_seconds_bucket{route=~"/api/v1/runs.*"}[10m]))) > 1
        for: 10m
        annotations:
          summary: One run in twenty waits more than a second for its memory.
