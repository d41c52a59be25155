# SPDX-License-Identifier: GPL-2.0
# For "promtool test rules". In each test port 1 has new errors in minute 11, and
# port 2 has old ones, which a reset of the device then clears.
rule_files:
  - ../../../fabctl/data/prometheus/rdma-alerts.yml

tests:
  - name: RdmaTransportRetriesExceeded
    interval: 1m
    input_series:
      - series: rdma_hw_req_transport_retries_exceeded_total{instance="n1", device="mlx5_0", port="1"}
        values: &burst 7x10 9x20
      - series: rdma_hw_req_transport_retries_exceeded_total{instance="n1", device="mlx5_0", port="2"}
        values: &old 50x10 0x20
    alert_rule_test:
      - {eval_time: 10m, alertname: RdmaTransportRetriesExceeded}
      - {eval_time: 17m, alertname: RdmaTransportRetriesExceeded}
      - eval_time: 12m
        alertname: RdmaTransportRetriesExceeded
        exp_alerts:
          - exp_labels: {severity: critical, instance: n1, device: mlx5_0, port: "1"}
            exp_annotations:
              summary: "n1 mlx5_0/1: requests failed because a peer did not answer"
              description: "See: fabctl explain req_transport_retries_exceeded"

  - name: RdmaRnrRetriesExceeded
    interval: 1m
    input_series:
      - series: rdma_hw_req_rnr_retries_exceeded_total{instance="n1", device="mlx5_0", port="1"}
        values: *burst
      - series: rdma_hw_req_rnr_retries_exceeded_total{instance="n1", device="mlx5_0", port="2"}
        values: *old
    alert_rule_test:
      - {eval_time: 10m, alertname: RdmaRnrRetriesExceeded}
      - {eval_time: 17m, alertname: RdmaRnrRetriesExceeded}
      - eval_time: 12m
        alertname: RdmaRnrRetriesExceeded
        exp_alerts:
          - exp_labels: {severity: critical, instance: n1, device: mlx5_0, port: "1"}
            exp_annotations:
              summary: "n1 mlx5_0/1: requests failed because a peer posted no receive buffer"
              description: "See: fabctl explain req_rnr_retries_exceeded"

  - name: RdmaCqOverflow
    interval: 1m
    input_series:
      - series: rdma_hw_cq_overflow_total{instance="n1", device="mlx5_0", port="1"}
        values: *burst
      - series: rdma_hw_cq_overflow_total{instance="n1", device="mlx5_0", port="2"}
        values: *old
    alert_rule_test:
      - {eval_time: 10m, alertname: RdmaCqOverflow}
      - {eval_time: 17m, alertname: RdmaCqOverflow}
      - eval_time: 12m
        alertname: RdmaCqOverflow
        exp_alerts:
          - exp_labels: {severity: critical, instance: n1, device: mlx5_0, port: "1"}
            exp_annotations:
              summary: "n1 mlx5_0/1: a completion queue overflowed"
              description: "See: fabctl explain cq_overflow"

  - name: RdmaLocalProtectionError
    interval: 1m
    input_series:
      - series: rdma_hw_req_local_protection_total{instance="n1", device="mlx5_0", port="1"}
        values: *burst
      - series: rdma_hw_req_local_protection_total{instance="n1", device="mlx5_0", port="2"}
        values: *old
      # Both counters of a port make one alert, and the second alone makes one too.
      - series: rdma_hw_resp_local_protection_total{instance="n1", device="mlx5_0", port="1"}
        values: *burst
      - series: rdma_hw_resp_local_protection_total{instance="n1", device="mlx5_0", port="3"}
        values: *burst
      - series: rdma_hw_req_local_protection_total{instance="n1", device="mlx5_0", port="4"}
        values: *burst
    alert_rule_test:
      - {eval_time: 10m, alertname: RdmaLocalProtectionError}
      - {eval_time: 17m, alertname: RdmaLocalProtectionError}
      - eval_time: 12m
        alertname: RdmaLocalProtectionError
        exp_alerts:
          - exp_labels: {severity: critical, instance: n1, device: mlx5_0, port: "1"}
            exp_annotations:
              summary: "n1 mlx5_0/1: the NIC could not use an application's memory"
              description: "See: fabctl explain req_local_protection resp_local_protection"
          - exp_labels: {severity: critical, instance: n1, device: mlx5_0, port: "3"}
            exp_annotations:
              summary: "n1 mlx5_0/3: the NIC could not use an application's memory"
              description: "See: fabctl explain req_local_protection resp_local_protection"
          - exp_labels: {severity: critical, instance: n1, device: mlx5_0, port: "4"}
            exp_annotations:
              summary: "n1 mlx5_0/4: the NIC could not use an application's memory"
              description: "See: fabctl explain req_local_protection resp_local_protection"

  - name: RdmaRemoteAccessError
    interval: 1m
    input_series:
      - series: rdma_hw_req_remote_access_errors_total{instance="n1", device="mlx5_0", port="1"}
        values: *burst
      - series: rdma_hw_req_remote_access_errors_total{instance="n1", device="mlx5_0", port="2"}
        values: *old
      # Both counters of a port make one alert, and the second alone makes one too.
      - series: rdma_hw_resp_remote_access_errors_total{instance="n1", device="mlx5_0", port="1"}
        values: *burst
      - series: rdma_hw_resp_remote_access_errors_total{instance="n1", device="mlx5_0", port="3"}
        values: *burst
      - series: rdma_hw_req_remote_access_errors_total{instance="n1", device="mlx5_0", port="4"}
        values: *burst
    alert_rule_test:
      - {eval_time: 10m, alertname: RdmaRemoteAccessError}
      - {eval_time: 17m, alertname: RdmaRemoteAccessError}
      - eval_time: 12m
        alertname: RdmaRemoteAccessError
        exp_alerts:
          - exp_labels: {severity: critical, instance: n1, device: mlx5_0, port: "1"}
            exp_annotations:
              summary: "n1 mlx5_0/1: remote access to memory was denied, or a peer was killed"
              description: "See: fabctl explain req_remote_access_errors resp_remote_access_errors"
          - exp_labels: {severity: critical, instance: n1, device: mlx5_0, port: "3"}
            exp_annotations:
              summary: "n1 mlx5_0/3: remote access to memory was denied, or a peer was killed"
              description: "See: fabctl explain req_remote_access_errors resp_remote_access_errors"
          - exp_labels: {severity: critical, instance: n1, device: mlx5_0, port: "4"}
            exp_annotations:
              summary: "n1 mlx5_0/4: remote access to memory was denied, or a peer was killed"
              description: "See: fabctl explain req_remote_access_errors resp_remote_access_errors"

  - name: a port that stays unreadable, and one that fails once
    interval: 1m
    input_series:
      - series: rdma_hw_read_success{instance="n1", device="mlx5_0", port="1"}
        values: 1x10 0x20
      - series: rdma_hw_read_success{instance="n1", device="mlx5_0", port="2"}
        values: 1x16 0 1x10
    alert_rule_test:
      - {eval_time: 14m, alertname: RdmaCountersUnreadable}
      - eval_time: 17m
        alertname: RdmaCountersUnreadable
        exp_alerts:
          - exp_labels: {severity: warning, instance: n1, device: mlx5_0, port: "1"}
            exp_annotations:
              summary: "n1 mlx5_0/1: the counters cannot be read"
              description: "Check the kernel log for failed firmware commands"

  - name: our file stops in minute 10, and somebody else's is always old
    interval: 1m
    input_series:
      - series: node_textfile_mtime_seconds{instance="n1", file="/var/lib/prometheus/node-exporter/rdma_hw.prom"}
        values: 0+60x10 600x20
      - series: node_textfile_mtime_seconds{instance="n1", file="/var/lib/prometheus/node-exporter/apt.prom"}
        values: 0x30
    alert_rule_test:
      - {eval_time: 14m, alertname: RdmaCountersStale}
      - eval_time: 17m
        alertname: RdmaCountersStale
        exp_alerts:
          - exp_labels: {severity: warning, instance: n1, file: /var/lib/prometheus/node-exporter/rdma_hw.prom}
            exp_annotations:
              summary: "n1: the RDMA counters are no longer written"
              description: "See: systemctl status fabctl-counters.timer fabctl-counters.service"
