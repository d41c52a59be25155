# SPDX-License-Identifier: GPL-2.0
# For "promtool test rules". Each test lists exactly the devices or hosts that fire; its other
# series are the near misses.
rule_files:
  - ../../../fabctl/data/prometheus/rdma-alerts.yml

tests:
  - name: other vendors' names for a dead peer
    interval: 1m
    input_series:
      - {series: 'rdma_hw_max_retry_exceeded_total{instance="n1", device="bnxt"}', values: 0x10 1x20}
      - {series: 'rdma_hw_unresponsive_remote_events_total{instance="n1", device="efa"}', values: 0x10 1x20}
      - {series: 'rdma_hw_retry_exceeded_err_total{instance="n1", device="rxe"}', values: 0x10 1x20}
      - {series: 'rdma_hw_max_retry_exceeded_total{instance="n1", device="old"}', values: 5x30}
    promql_expr_test:
      - expr: count by (device) (ALERTS{alertname="RdmaTransportRetriesExceeded", alertstate="firing"})
        eval_time: 10m
        exp_samples: []
      - expr: count by (device) (ALERTS{alertname="RdmaTransportRetriesExceeded", alertstate="firing"})
        eval_time: 12m
        exp_samples:
          - {labels: '{device="bnxt"}', value: 1}
          - {labels: '{device="efa"}', value: 1}
          - {labels: '{device="rxe"}', value: 1}

  - name: a receiver that stays slow, a stray drop, and a burst at the start of a job
    interval: 1m
    input_series:
      - {series: 'rdma_hw_out_of_buffer_total{instance="n1", device="slow"}', values: 0+100x30}
      - {series: 'rdma_hw_rnr_sent_total{instance="n1", device="irdma"}', values: 0+100x30}
      - {series: 'rdma_hw_out_of_buffer_total{instance="n1", device="stray"}', values: 0x10 1x20}
      - {series: 'rdma_hw_out_of_buffer_total{instance="n1", device="burst"}', values: 0x10 90000x20}
    promql_expr_test:
      - expr: count by (device) (ALERTS{alertname="RdmaOutOfBuffer", alertstate="firing"})
        eval_time: 14m
        exp_samples:
          - {labels: '{device="slow"}', value: 1}
          - {labels: '{device="irdma"}', value: 1}
      - expr: count by (device) (ALERTS{alertname="RdmaOutOfBuffer", alertstate="firing"})
        eval_time: 22m
        exp_samples:
          - {labels: '{device="slow"}', value: 1}
          - {labels: '{device="irdma"}', value: 1}

  - name: failed requests on a stock 6.1, the end of a job, and a failure that has its own alert
    interval: 1m
    input_series:
      - {series: 'rdma_hw_req_cqe_error_total{instance="n1", device="stock"}', values: 0x10 65x20}
      - {series: 'rdma_hw_req_cqe_flush_error_total{instance="n1", device="stock"}', values: 0x10 64x20}
      - {series: 'rdma_hw_local_ack_timeout_err_total{instance="n1", device="stock"}', values: 0x10 6x20}
      # A stopped QP, as measured by github.com/unionxic/rdma-fault-characterization
      - {series: 'rdma_hw_req_cqe_error_total{instance="n1", device="stopped"}', values: 0x10 1x20}
      - {series: 'rdma_hw_req_cqe_flush_error_total{instance="n1", device="stopped"}', values: 0x30}
      - {series: 'rdma_hw_local_ack_timeout_err_total{instance="n1", device="stopped"}', values: 6x30}
      - {series: 'rdma_hw_req_cqe_error_total{instance="n1", device="ended"}', values: 0x10 64x20}
      - {series: 'rdma_hw_req_cqe_flush_error_total{instance="n1", device="ended"}', values: 0x10 64x20}
      - {series: 'rdma_hw_req_cqe_error_total{instance="n1", device="named"}', values: 0x10 65x20}
      - {series: 'rdma_hw_req_cqe_flush_error_total{instance="n1", device="named"}', values: 0x10 64x20}
      - {series: 'rdma_hw_req_transport_retries_exceeded_total{instance="n1", device="named"}', values: 0x10 1x20}
    promql_expr_test:
      - expr: count by (device) (ALERTS{alertname="RdmaRequestsFailed", alertstate="firing"})
        eval_time: 12m
        exp_samples:
          - {labels: '{device="stock"}', value: 1}
      - expr: count by (device) (ALERTS{alertname="RdmaRequestsFailedOrFlushed", alertstate="firing"})
        eval_time: 12m
        exp_samples:
          - {labels: '{device="stopped"}', value: 1}

  - name: sustained loss on a stock 6.1 and on other NICs, a burst, and a trickle
    interval: 1m
    input_series:
      - {series: 'rdma_hw_local_ack_timeout_err_total{instance="n1", device="stock"}', values: 0+3000x30}
      - {series: 'rdma_hw_out_of_sequence_total{instance="n1", device="stock"}', values: 0+200000x30}
      - {series: 'rdma_hw_packet_seq_err_total{instance="n1", device="stock"}', values: 0+30000x30}
      - {series: 'rdma_hw_oos_drop_count_total{instance="n1", device="bnxt"}', values: 0+1000x30}
      - {series: 'rdma_hw_nak_sequence_error_total{instance="n1", device="irdma"}', values: 0+1000x30}
      - {series: 'rdma_hw_impaired_remote_conn_events_total{instance="n1", device="efa"}', values: 0+100x30}
      - {series: 'rdma_hw_retrans_timeout_events_total{instance="n1", device="routine"}', values: 0+1000x30}
      - {series: 'rdma_hw_out_of_sequence_total{instance="n1", device="burst"}', values: 0x10 900000x20}
      - {series: 'rdma_hw_packet_seq_err_total{instance="n1", device="trickle"}', values: 0+500x30}
      - {series: 'rdma_hw_local_ack_timeout_err_total{instance="n1", device="trickle"}', values: 0+50x30}
    promql_expr_test:
      - expr: count by (device) (ALERTS{alertname="RdmaPacketLoss", alertstate="firing"})
        eval_time: 9m
        exp_samples: []
      - expr: count by (device) (ALERTS{alertname="RdmaPacketLoss", alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{device="stock"}', value: 1}
          - {labels: '{device="bnxt"}', value: 1}
          - {labels: '{device="irdma"}', value: 1}
          - {labels: '{device="efa"}', value: 1}
      - expr: count by (device) (ALERTS{alertname="RdmaPacketLoss", alertstate="firing"})
        eval_time: 22m
        exp_samples:
          - {labels: '{device="stock"}', value: 1}
          - {labels: '{device="bnxt"}', value: 1}
          - {labels: '{device="irdma"}', value: 1}
          - {labels: '{device="efa"}', value: 1}

  - name: storms in each direction, and two priorities that are each paused half of the time
    interval: 1m
    input_series:
      - {series: 'rdma_hw_rx_prio_pause_duration_total{instance="n1", device="victim", priority="3"}', values: 0+59000000x30}
      - {series: 'rdma_hw_rx_prio_pause_duration_total{instance="n1", device="victim", priority="4"}', values: 0x30}
      - {series: 'rdma_hw_tx_global_pause_duration_total{instance="n1", device="source"}', values: 0+59000000x30}
      - {series: 'rdma_hw_rx_prio_pause_duration_total{instance="n1", device="busy", priority="3"}', values: 0+30000000x30}
      - {series: 'rdma_hw_rx_prio_pause_duration_total{instance="n1", device="busy", priority="4"}', values: 0+30000000x30}
    promql_expr_test:
      - expr: count by (device) (ALERTS{alertname="RdmaPauseStorm", alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{device="victim"}', value: 1}
          - {labels: '{device="source"}', value: 1}

  - name: the NIC's watchdog, now and long ago
    interval: 1m
    input_series:
      - {series: 'rdma_hw_tx_pause_storm_error_events_total{instance="n1", device="new"}', values: 0x10 1x20}
      - {series: 'rdma_hw_tx_pause_storm_error_events_total{instance="n1", device="old"}', values: 3x30}
    promql_expr_test:
      - expr: count by (device) (ALERTS{alertname="RdmaPauseWatchdog", alertstate="firing"})
        eval_time: 12m
        exp_samples:
          - {labels: '{device="new"}', value: 1}

  - name: a bad cable, a counter that is full, and errors while a cable was pulled
    interval: 1m
    input_series:
      - {series: 'rdma_hw_rx_crc_errors_phy_total{instance="n1", device="bad"}', values: 0+2x30}
      - {series: 'rdma_hw_port_rcv_errors_total{instance="n1", device="full"}', values: 65535x30}
      - {series: 'rdma_hw_port_rcv_errors_total{instance="n1", device="pulled"}', values: 0x14 80x16}
    promql_expr_test:
      - expr: count by (device) (ALERTS{alertname="RdmaLinkErrors", alertstate="firing"})
        eval_time: 17m
        exp_samples:
          - {labels: '{device="bad"}', value: 1}
          - {labels: '{device="full"}', value: 1}
      - expr: count by (device) (ALERTS{alertname="RdmaLinkErrors", alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{device="bad"}', value: 1}
          - {labels: '{device="full"}', value: 1}

  - name: a NIC that vanishes, a virtual function that does, and a driver that is reloaded
    interval: 1m
    input_series:
      - {series: 'node_textfile_mtime_seconds{instance="n1", file="/x/rdma_hw.prom"}', values: 0+60x30}
      - {series: 'rdma_hw_read_success{instance="n1", device="gone"}', values: 1x10 stale}
      - {series: 'rdma_hw_read_success{instance="n1", device="stays"}', values: 1x30}
      - {series: 'rdma_hw_read_success{instance="n1", device="vf"}', values: 1x10 stale}
      - {series: 'rdma_port_info{instance="n1", device="vf", function="virtual"}', values: 1x10 stale}
      - {series: 'rdma_hw_read_success{instance="n1", device="reloaded"}', values: 1x14 stale 1x14}
    promql_expr_test:
      - expr: count by (device) (ALERTS{alertname="RdmaPortGone", alertstate="firing"})
        eval_time: 12m
        exp_samples: []
      - expr: count by (device) (ALERTS{alertname="RdmaPortGone", alertstate="firing"})
        eval_time: 18m
        exp_samples:
          - {labels: '{device="gone"}', value: 1}

  - name: the ports of a host that is silent are not gone
    interval: 1m
    input_series:
      - {series: 'node_textfile_mtime_seconds{instance="n1", file="/x/rdma_hw.prom"}', values: 0+60x10 stale}
      - {series: 'rdma_hw_read_success{instance="n1", device="a"}', values: 1x10 stale}
    promql_expr_test:
      - expr: count by (device) (ALERTS{alertname="RdmaPortGone", alertstate="firing"})
        eval_time: 18m
        exp_samples: []

  - name: nor are those that cannot be listed
    interval: 1m
    input_series:
      - {series: 'node_textfile_mtime_seconds{instance="n1", file="/x/rdma_hw.prom"}', values: 0+60x30}
      - {series: 'rdma_hw_read_success{instance="n1", device="a"}', values: 1x10 stale}
      - {series: 'rdma_hw_read_success{instance="n1", device="unknown"}', values: _x11 0x19}
    promql_expr_test:
      - expr: count by (device) (ALERTS{alertname="RdmaPortGone", alertstate="firing"})
        eval_time: 18m
        exp_samples: []

  - name: a port that goes down, one without a cable, and a blink
    interval: 1m
    input_series:
      - {series: 'rdma_hw_read_success{instance="n1", device="down"}', values: 1x140}
      - {series: 'rdma_hw_read_success{instance="n1", device="spare"}', values: 1x140}
      - {series: 'rdma_hw_read_success{instance="n1", device="blink"}', values: 1x140}
      - {series: 'rdma_port_up{instance="n1", device="down"}', values: 1x70 0x70}
      - {series: 'rdma_port_up{instance="n1", device="spare"}', values: 0x140}
      - {series: 'rdma_port_up{instance="n1", device="blink"}', values: 1x73 0 1x65}
    promql_expr_test:
      - expr: count by (device) (ALERTS{alertname="RdmaPortDown", alertstate="firing"})
        eval_time: 74m
        exp_samples:
          - {labels: '{device="down"}', value: 1}
      - expr: count by (device) (ALERTS{alertname="RdmaPortDown", alertstate="firing"})
        eval_time: 120m
        exp_samples:
          - {labels: '{device="down"}', value: 1}

  - name: a link that comes back slower, one that was always slow, and one that gets faster
    interval: 1m
    input_series:
      - {series: 'rdma_hw_read_success{instance="n1", device="slower"}', values: 1x30}
      - {series: 'rdma_hw_read_success{instance="n1", device="slow"}', values: 1x30}
      - {series: 'rdma_hw_read_success{instance="n1", device="faster"}', values: 1x30}
      - {series: 'rdma_port_rate_bytes_per_second{instance="n1", device="slower"}', values: 400x10 stale 100x18}
      - {series: 'rdma_port_rate_bytes_per_second{instance="n1", device="slow"}', values: 25x30}
      - {series: 'rdma_port_rate_bytes_per_second{instance="n1", device="faster"}', values: 100x10 400x20}
    promql_expr_test:
      - expr: count by (device) (ALERTS{alertname="RdmaPortDegraded", alertstate="firing"})
        eval_time: 18m
        exp_samples:
          - {labels: '{device="slower"}', value: 1}

  - name: three downs in a quarter of an hour, and two
    interval: 1m
    input_series:
      - {series: 'rdma_hw_read_success{instance="n1", device="mlx5"}', values: 1x30}
      - {series: 'rdma_hw_read_success{instance="n1", device="ib"}', values: 1x30}
      - {series: 'rdma_hw_read_success{instance="n1", device="other"}', values: 1x30}
      - {series: 'rdma_hw_read_success{instance="n1", device="twice"}', values: 1x30}
      - {series: 'rdma_hw_link_down_events_phy_total{instance="n1", device="mlx5"}', values: 0x20 1 2 3x7}
      - {series: 'rdma_port_carrier_downs_total{instance="n1", device="mlx5"}', values: 0x20 1 2 3x7}
      - {series: 'rdma_hw_link_downed_total{instance="n1", device="ib"}', values: 0x20 1 2 3x7}
      - {series: 'rdma_port_carrier_downs_total{instance="n1", device="other"}', values: 0x20 1 2 3x7}
      - {series: 'rdma_hw_link_down_events_phy_total{instance="n1", device="twice"}', values: 0x20 1 2x8}
    promql_expr_test:
      - expr: count by (device) (ALERTS{alertname="RdmaPortFlapping", alertstate="firing"})
        eval_time: 25m
        exp_samples:
          - {labels: '{device="mlx5"}', value: 1}
          - {labels: '{device="ib"}', value: 1}
          - {labels: '{device="other"}', value: 1}

  - name: settings that stay wrong, and ones that are fixed after the boot
    interval: 1m
    input_series:
      - {series: 'rdma_audit_passed{instance="n1", device="wrong"}', values: 0x30}
      - {series: 'rdma_audit_passed{instance="n1", device="mended"}', values: 0x5 1x25}
      - {series: 'rdma_audit_passed{instance="n2", device="stated"}', values: 0x30}
      - {series: 'rdma_audit_breached{instance="n2", device="stated"}', values: 1x30}
      - {series: 'rdma_audit_passed{instance="n2", device="unstated"}', values: 0x30}
      - {series: 'rdma_audit_breached{instance="n2", device="unstated"}', values: 0x30}
    promql_expr_test:
      - expr: count by (device) (ALERTS{alertname="RdmaAuditFailed", alertstate="firing"})
        eval_time: 5m
        exp_samples: []
      - expr: count by (device) (ALERTS{alertname="RdmaAuditFailed", alertstate="firing"})
        eval_time: 16m
        exp_samples:
          - {labels: '{device="wrong"}', value: 1}
          - {labels: '{device="stated"}', value: 1}

  - name: a bad profile, a timer that stopped, and an audit that runs
    interval: 1m
    input_series:
      - {series: 'rdma_audit_success{instance="bad"}', values: 0x40}
      - {series: 'node_textfile_mtime_seconds{instance="bad", file="/x/rdma_audit.prom"}', values: 0+60x40}
      - {series: 'rdma_audit_success{instance="stopped"}', values: 1x40}
      - {series: 'node_textfile_mtime_seconds{instance="stopped", file="/x/rdma_audit.prom"}', values: 0x40}
      - {series: 'rdma_audit_success{instance="stated"}', values: 0x40}
      - {series: 'rdma_audit_stated_success{instance="stated"}', values: 0x40}
      - {series: 'rdma_audit_success{instance="unstated"}', values: 0x40}
      - {series: 'rdma_audit_stated_success{instance="unstated"}', values: 1x40}
      - {series: 'rdma_audit_success{instance="good"}', values: 1x40}
      - {series: 'node_textfile_mtime_seconds{instance="good", file="/x/rdma_audit.prom"}', values: 0+60x40}
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="RdmaAuditIncomplete", alertstate="firing"})
        eval_time: 35m
        exp_samples:
          - {labels: '{instance="bad"}', value: 1}
          - {labels: '{instance="stated"}', value: 1}
          - {labels: '{instance="stopped"}', value: 1}

  - name: a host that falls silent, a quick restart, and a directory that was moved
    interval: 1m
    input_series:
      - {series: 'node_textfile_mtime_seconds{instance="silent", file="/x/rdma_hw.prom"}', values: 0+60x10 stale}
      - {series: 'node_textfile_mtime_seconds{instance="restart", file="/x/rdma_hw.prom"}', values: 0+60x14 stale 960+60x14}
      - {series: 'node_textfile_mtime_seconds{instance="moved", file="/x/rdma_hw.prom"}', values: 0+60x10 stale}
      - {series: 'node_textfile_mtime_seconds{instance="moved", file="/y/rdma_hw.prom"}', values: _x11 660+60x19}
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="RdmaHostSilent", alertstate="firing"})
        eval_time: 18m
        exp_samples:
          - {labels: '{instance="silent"}', value: 1}

  - name: a link that cannot be read, one in a container, and one whose NIC has its own alert
    interval: 1m
    input_series:
      - {series: 'rdma_hw_link_read_success{instance="n1", device="blind"}', values: 0x10}
      - {series: 'rdma_hw_link_read_success{instance="n1", device="vf"}', values: 0x10}
      - {series: 'rdma_hw_link_read_success{instance="n1", device="hung"}', values: 0x10}
      - {series: 'rdma_port_info{instance="n1", device="vf", function="virtual"}', values: 1x10}
      - {series: 'rdma_hw_read_success{instance="n1", device="hung"}', values: 0x10}
    promql_expr_test:
      - expr: count by (device) (ALERTS{alertname="RdmaLinkUnreadable", alertstate="firing"})
        eval_time: 8m
        exp_samples:
          - {labels: '{device="blind"}', value: 1}

  - name: faults outlast a short history, on ports without RDMA counters, but for an auxiliary one
    interval: 1m
    input_series:
      - {series: 'node_textfile_mtime_seconds{instance="n1", file="/x/rdma_hw.prom"}', values: 0+60x100}
      - {series: 'rdma_port_info{instance="n1", device="gone", function="physical"}', values: 1x15 stale}
      - {series: 'rdma_port_info{instance="n1", device="down", function="physical"}', values: 1x100}
      - {series: 'rdma_port_info{instance="n1", device="slower", function="physical"}', values: 1x100}
      - {series: 'rdma_port_info{instance="n1", device="smi", function="auxiliary"}', values: 1x100}
      - {series: 'rdma_hw_read_success{instance="n1", device="smi"}', values: 1x100}
      - {series: 'rdma_port_up{instance="n1", device="down"}', values: 1x15 0x85}
      - {series: 'rdma_port_up{instance="n1", device="smi"}', values: 1x15 0x85}
      - {series: 'rdma_port_rate_bytes_per_second{instance="n1", device="slower"}', values: 400x15 100x85}
    promql_expr_test:
      - expr: count by (device) (ALERTS{alertname="RdmaPortGone", alertstate="firing"})
        eval_time: 40m
        exp_samples:
          - {labels: '{device="gone"}', value: 1}
      - expr: count by (device) (ALERTS{alertname="RdmaPortDown", alertstate="firing"})
        eval_time: 40m
        exp_samples:
          - {labels: '{device="down"}', value: 1}
      - expr: count by (device) (ALERTS{alertname="RdmaPortDegraded", alertstate="firing"})
        eval_time: 40m
        exp_samples:
          - {labels: '{device="slower"}', value: 1}
      - expr: count by (device) (ALERTS{alertname="RdmaPortGone", alertstate="firing"})
        eval_time: 100m
        exp_samples:
          - {labels: '{device="gone"}', value: 1}
      - expr: count by (device) (ALERTS{alertname="RdmaPortDown", alertstate="firing"})
        eval_time: 100m
        exp_samples:
          - {labels: '{device="down"}', value: 1}
      - expr: count by (device) (ALERTS{alertname="RdmaPortDegraded", alertstate="firing"})
        eval_time: 100m
        exp_samples:
          - {labels: '{device="slower"}', value: 1}

  - name: a host stays silent after a short history
    interval: 1m
    input_series:
      - {series: 'node_textfile_mtime_seconds{instance="n1", file="/x/rdma_hw.prom"}', values: 0+60x15 stale}
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="RdmaHostSilent", alertstate="firing"})
        eval_time: 40m
        exp_samples:
          - {labels: '{instance="n1"}', value: 1}
      - expr: count by (instance) (ALERTS{alertname="RdmaHostSilent", alertstate="firing"})
        eval_time: 100m
        exp_samples:
          - {labels: '{instance="n1"}', value: 1}

  - name: a full link_downed, and a bond's member that flaps
    interval: 1m
    input_series:
      - {series: 'rdma_port_info{instance="n1", device="full", function="physical"}', values: 1x20}
      - {series: 'rdma_port_info{instance="n1", device="quiet", function="physical"}', values: 1x20}
      - {series: 'rdma_port_info{instance="n1", device="bond", function="physical"}', values: 1x20}
      - {series: 'rdma_hw_link_downed_total{instance="n1", device="full"}', values: 255x20}
      - {series: 'rdma_hw_link_downed_total{instance="n1", device="quiet"}', values: 255x20}
      - {series: 'rdma_port_up{instance="n1", device="full"}', values: 1x10 0 1 0 1 0 1x5}
      - {series: 'rdma_port_up{instance="n1", device="quiet"}', values: 1x10 0 1x9}
      - {series: 'rdma_port_up{instance="n1", device="bond"}', values: 1x20}
      - {series: 'rdma_hw_link_down_events_phy_total{instance="n1", device="bond", member="eth0"}', values: 0x10 1 2 3x7}
      - {series: 'rdma_hw_link_down_events_phy_total{instance="n1", device="bond", member="eth1"}', values: 0x20}
    promql_expr_test:
      - expr: count by (device) (ALERTS{alertname="RdmaPortFlapping", alertstate="firing"})
        eval_time: 18m
        exp_samples:
          - {labels: '{device="full"}', value: 1}
          - {labels: '{device="bond"}', value: 1}

  - name: two members that are each paused 45%, and one in a storm
    interval: 1m
    input_series:
      - {series: 'rdma_hw_rx_prio_pause_duration_total{instance="n1", device="busy", priority="3", member="eth0"}', values: 0+27000000x10}
      - {series: 'rdma_hw_rx_prio_pause_duration_total{instance="n1", device="busy", priority="3", member="eth1"}', values: 0+27000000x10}
      - {series: 'rdma_hw_rx_prio_pause_duration_total{instance="n1", device="storm", priority="3", member="eth2"}', values: 0+59000000x10}
    promql_expr_test:
      - expr: count by (device) (ALERTS{alertname="RdmaPauseStorm", alertstate="firing"})
        eval_time: 8m
        exp_samples:
          - {labels: '{device="storm"}', value: 1}

  - name: bnxt_re's sum of errors, which has no flushes in it
    interval: 1m
    input_series:
      - {series: 'rdma_hw_req_cqe_error_total{instance="n1", device="bnxt"}', values: 0x3 1x3}
      - {series: 'rdma_hw_req_cqe_error_total{instance="n1", device="named"}', values: 0x3 1x3}
      - {series: 'rdma_hw_local_protection_err_total{instance="n1", device="named"}', values: 0x3 1x3}
    promql_expr_test:
      - expr: count by (device) (ALERTS{alertname="RdmaRequestsFailed", alertstate="firing"})
        eval_time: 6m
        exp_samples:
          - {labels: '{device="bnxt"}', value: 1}

  - name: mana's loss, and adaptive retransmission in a flood and as a lossy network has it
    interval: 1m
    input_series:
      - {series: 'rdma_hw_requester_timeout_total{instance="n1", device="timeout"}', values: 0+100000x20}
      - {series: 'rdma_hw_requester_oos_nak_total{instance="n1", device="nak"}', values: 0+100000x20}
      - {series: 'rdma_hw_responder_oos_total{instance="n1", device="gap"}', values: 0+100000x20}
      - {series: 'rdma_hw_roce_adp_retrans_total{instance="n1", device="flood"}', values: 0+100000x20}
      - {series: 'rdma_hw_roce_adp_retrans_total{instance="n1", device="lossy"}', values: 0+3000x20}
    promql_expr_test:
      - expr: count by (device) (ALERTS{alertname="RdmaPacketLoss", alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{device="timeout"}', value: 1}
          - {labels: '{device="nak"}', value: 1}
          - {labels: '{device="gap"}', value: 1}
          - {labels: '{device="flood"}', value: 1}

  - name: discards in a flood, a few in spite of PFC, and a few without it
    interval: 1m
    input_series:
      - {series: 'rdma_hw_rx_prio_discards_total{instance="n1", device="flood", priority="0"}', values: 0+100000x20}
      - {series: 'rdma_hw_rx_discards_phy_total{instance="n1", device="flood"}', values: 0+100000x20}
      - {series: 'rdma_hw_brb_discards_total{instance="n1", device="qede"}', values: 0+100000x20}
      - {series: 'rdma_hw_rx_prio_discards_total{instance="n1", device="pfc", priority="3"}', values: 0+10x20}
      - {series: 'rdma_hw_rx_prio_pause_total{instance="n1", device="pfc", priority="3"}', values: 0x20}
      - {series: 'rdma_hw_rx_prio_discards_total{instance="n1", device="tcp", priority="0"}', values: 0+600x20}
      - {series: 'rdma_hw_rx_prio_pause_total{instance="n1", device="tcp", priority="3"}', values: 0x20}
    promql_expr_test:
      - expr: count by (device) (ALERTS{alertname="RdmaDiscards", alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{device="flood"}', value: 1}
          - {labels: '{device="qede"}', value: 1}
          - {labels: '{device="pfc"}', value: 1}

  - name: symbol errors that fill their counter, a trickle, and a burst that fills it
    interval: 1m
    input_series:
      - {series: 'rdma_hw_symbol_error_total{instance="n1", device="bad"}', values: 45535+1000x20 65535x20}
      - {series: 'rdma_hw_symbol_error_total{instance="n1", device="trickle"}', values: 0+10x40}
      - {series: 'rdma_hw_symbol_error_total{instance="n1", device="burst"}', values: 0x5 65535x35}
    promql_expr_test:
      - expr: count by (device) (ALERTS{alertname="RdmaLinkErrors", alertstate="firing"})
        eval_time: 18m
        exp_samples:
          - {labels: '{device="bad"}', value: 1}
      - expr: count by (device) (ALERTS{alertname="RdmaLinkErrors", alertstate="firing"})
        eval_time: 40m
        exp_samples:
          - {labels: '{device="bad"}', value: 1}

  - name: counters that are full, and one that only passes by
    interval: 1m
    input_series:
      - {series: 'rdma_hw_link_downed_total{instance="n1", device="a"}', values: 255x20}
      - {series: 'rdma_hw_symbol_error_total{instance="n1", device="a"}', values: 65535x20}
      - {series: 'rdma_hw_port_xmit_discards_total{instance="n1", device="b"}', values: 65535x20}
      - {series: 'rdma_hw_link_downed_total{instance="n1", device="b"}', values: 254x20}
      - {series: 'rdma_hw_symbol_error_total{instance="n1", device="wide"}', values: 65517+1x20}
      - {series: 'rdma_hw_link_downed_total{instance="n1", device="smi"}', values: 255x20}
      - {series: 'rdma_port_info{instance="n1", device="smi", function="auxiliary"}', values: 1x20}
    promql_expr_test:
      - expr: count by (device, counter) (ALERTS{alertname="RdmaCounterSaturated", alertstate="firing"})
        eval_time: 18m
        exp_samples:
          - {labels: '{device="a", counter="link_downed"}', value: 1}
          - {labels: '{device="a", counter="symbol_error"}', value: 1}
          - {labels: '{device="b", counter="port_xmit_discards"}', value: 1}

  - name: a netdev that is tuned five times, and warnings of a stall
    interval: 1m
    input_series:
      - {series: 'rdma_port_info{instance="n1", device="a", function="physical"}', values: 1x20}
      - {series: 'rdma_hw_link_down_events_phy_total{instance="n1", device="a"}', values: 0x20}
      - {series: 'rdma_port_carrier_downs_total{instance="n1", device="a"}', values: 0x5 1 2 3 4 5x10}
      - {series: 'rdma_port_up{instance="n1", device="a"}', values: 1x5 0 1 0 1 0 1x9}
      - {series: 'rdma_hw_tx_pause_storm_warning_events_total{instance="n1", device="a"}', values: 0+5x20}
      - {series: 'rdma_hw_tx_pause_storm_error_events_total{instance="n1", device="a"}', values: 0x20}
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[20m])
        eval_time: 20m
        exp_samples: []
