# Prometheus rules for a job on the wall clock. For a PrometheusRule, put this under its spec.
groups:
  - name: podium
    rules:
      - alert: PodiumAsOfStale
        expr: max by (job_name) (flink_taskmanager_job_task_operator_podium_asOfAgeMillis) > 300e3
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "The rankings of {{ $labels.job_name }} are over five minutes old. See podium status and the TaskManagers' logs."

      # A job that is down or keeps restarting reports no age, or one that starts from zero each time.
      - alert: PodiumJobDown
        expr: absent(flink_taskmanager_job_task_operator_podium_asOfAgeMillis)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No Podium job is running. See the JobManager's log.

      - alert: PodiumCheckpointsFailing
        expr: max by (job_name) (increase(flink_jobmanager_job_numberOfCompletedCheckpoints[5m])) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job_name }} has completed no checkpoint for five minutes. See Flink's UI for the cause."

      - alert: PodiumEventsRejected
        expr: sum by (job_name) (increase(flink_taskmanager_job_task_operator_podium_rejected[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job_name }} has rejected events. podium status gives the reasons."

      - alert: PodiumWaitingForRedis
        expr: max by (job_name) (flink_taskmanager_job_task_operator_podium_waitingForRedis) > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job_name }} cannot write to Redis. The TaskManagers' logs say why."
