# promtool test rules k8s/alerts.test.yaml
rule_files: [alerts.yaml]
tests:
  - name: a job that is well for ten minutes, and then stuck
    interval: 1m
    input_series:
      - series: flink_taskmanager_job_task_operator_podium_asOfAgeMillis{job_name="podium"}
        values: 40000x10 100000+60000x10
      - series: flink_jobmanager_job_numberOfCompletedCheckpoints{job_name="podium"}
        values: 0+6x10 60x10
      - series: flink_taskmanager_job_task_operator_podium_rejected{job_name="podium"}
        values: 3x14 4x6
      - series: flink_taskmanager_job_task_operator_podium_waitingForRedis{job_name="podium"}
        values: 0x10 1x10
    promql_expr_test:
      - expr: ALERTS
        eval_time: 10m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="PodiumAsOfStale"}', value: 1}
          - {labels: '{alertname="PodiumCheckpointsFailing"}', value: 1}
          - {labels: '{alertname="PodiumEventsRejected"}', value: 1}
          - {labels: '{alertname="PodiumWaitingForRedis"}', value: 1}
      - expr: count by (alertname) (ALERTS{alertname="PodiumJobDown", alertstate="firing"})
        eval_time: 35m
        exp_samples:
          - {labels: '{alertname="PodiumJobDown"}', value: 1}
