# SPDX-License-Identifier: GPL-2.0
#
# Prometheus rules for the metrics of fabctl. The dashboard needs the recorded series.
# The thresholds are inferred, and were not tried on a fleet.
#
# rate() and increase() drop a metric's name, so two names cannot share one selector. "or"
# joins each vendor's name for a thing, and a port has one alert whichever of them rose.
#
# The vport_ twins have no rules: they fall when a function frees a counter set,
# and increase() would take all that is left for new errors.
groups:
  - name: rdma-lost-work
    rules:
      - alert: RdmaTransportRetriesExceeded
        expr: >-
          increase(rdma_hw_req_transport_retries_exceeded_total[5m]) > 0 or
          increase(rdma_hw_max_retry_exceeded_total[5m]) > 0 or
          increase(rdma_hw_unresponsive_remote_events_total[5m]) > 0 or
          increase(rdma_hw_retry_exceeded_err_total[5m]) > 0
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: requests failed because a peer did not answer"
          description: "See: fabctl explain req_transport_retries_exceeded"

      - alert: RdmaRnrRetriesExceeded
        expr: >-
          increase(rdma_hw_req_rnr_retries_exceeded_total[5m]) > 0 or
          increase(rdma_hw_retry_rnr_exceeded_err_total[5m]) > 0
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: requests failed because a peer posted no receive buffer"
          description: "See: fabctl explain req_rnr_retries_exceeded"

      - alert: RdmaCqOverflow
        expr: increase(rdma_hw_cq_overflow_total[5m]) > 0
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: a completion queue overflowed"
          description: "See: fabctl explain cq_overflow"

      # A few at a job's start are normal.
      - alert: RdmaOutOfBuffer
        expr: >-
          rate(rdma_hw_out_of_buffer_total[5m]) > 1 or
          rate(rdma_hw_rx_out_of_buffer_total[5m]) > 1 or
          rate(rdma_hw_rnr_sent_total[5m]) > 1 or
          rate(rdma_hw_send_rnr_err_total[5m]) > 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: packets keep being dropped for lack of a receive buffer"
          description: "See: fabctl explain out_of_buffer"

      - alert: RdmaLocalProtectionError
        expr: >-
          increase(rdma_hw_req_local_protection_total[5m]) > 0 or
          increase(rdma_hw_resp_local_protection_total[5m]) > 0 or
          increase(rdma_hw_local_protection_err_total[5m]) > 0
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: the adapter could not use an application's memory"
          description: "See: fabctl explain req_local_protection resp_local_protection"

      - alert: RdmaRemoteAccessError
        expr: >-
          increase(rdma_hw_req_remote_access_errors_total[5m]) > 0 or
          increase(rdma_hw_resp_remote_access_errors_total[5m]) > 0 or
          increase(rdma_hw_remote_access_err_total[5m]) > 0
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: remote access to memory was denied"
          description: "See: fabctl explain req_remote_access_errors resp_remote_access_errors"

      # What no rule above explains. A stock driver has no other name for most failures.
      - alert: RdmaRequestsFailed
        expr: >-
          increase(rdma_hw_req_cqe_error_total[5m]) -
          increase(rdma_hw_req_cqe_flush_error_total[5m]) > 0.5
          unless increase(rdma_hw_req_transport_retries_exceeded_total[5m]) > 0
          unless increase(rdma_hw_req_rnr_retries_exceeded_total[5m]) > 0
          unless increase(rdma_hw_req_local_protection_total[5m]) > 0
          unless increase(rdma_hw_req_remote_access_errors_total[5m]) > 0
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: requests failed, and were not just flushed"
          description: "See: fabctl explain req_cqe_error"

  - name: rdma-network
    rules:
      - record: rdma:loss:rate5m
        expr: >-
          rate(rdma_hw_packet_seq_err_total[5m]) or
          rate(rdma_hw_seq_err_naks_rcvd_total[5m]) or
          rate(rdma_hw_nak_sequence_error_total[5m]) or
          rate(rdma_hw_rcvd_seq_err_total[5m])
        labels:
          sign: gaps_outward

      - record: rdma:loss:rate5m
        expr: >-
          rate(rdma_hw_out_of_sequence_total[5m]) or
          rate(rdma_hw_oos_drop_count_total[5m]) or
          rate(rdma_hw_rcvd_out_of_order_packets_total[5m]) or
          rate(rdma_hw_out_of_seq_request_total[5m])
        labels:
          sign: gaps_inward

      - record: rdma:loss:rate5m
        expr: >-
          rate(rdma_hw_local_ack_timeout_err_total[5m]) or
          rate(rdma_hw_to_retransmits_total[5m]) or
          rate(rdma_hw_rto_total[5m]) or
          rate(rdma_hw_retrans_segs_total[5m]) or
          rate(rdma_hw_tcp_retrans_segs_total[5m]) or
          rate(rdma_hw_retrans_timeout_events_total[5m]) or
          rate(rdma_hw_completer_retry_err_total[5m])
        labels:
          sign: timeouts

      # Raise these on a network that is lossy on purpose.
      - alert: RdmaPacketLoss
        expr: >-
          sum without (sign) (rdma:loss:rate5m) > 10 or
          sum without (sign) (rdma:loss:rate5m{sign="timeouts"}) > 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: packets keep being lost"
          description: "Run on that host: fabctl doctor"

      - record: rdma:paused:ratio5m
        expr: >-
          max without (priority) (
            rate(rdma_hw_rx_prio_pause_duration_total[5m]) or
            rate(rdma_hw_rx_global_pause_duration_total[5m])) / 1e6
        labels:
          paused_by: switch

      - record: rdma:paused:ratio5m
        expr: >-
          max without (priority) (
            rate(rdma_hw_tx_prio_pause_duration_total[5m]) or
            rate(rdma_hw_tx_global_pause_duration_total[5m])) / 1e6
        labels:
          paused_by: host

      - alert: RdmaPauseStorm
        expr: rdma:paused:ratio5m > 0.8
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: the {{ $labels.paused_by }} pauses the link nearly all the time"
          description: "Run on that host: fabctl doctor"

      - alert: RdmaPauseWatchdog
        expr: increase(rdma_hw_tx_pause_storm_error_events_total[5m]) > 0
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: this host stalled, and its adapter gave up pausing the switch"
          description: "See: fabctl explain tx_pause_storm_error_events"

      - record: rdma:link_errors:rate5m
        expr: >-
          rate(rdma_hw_rx_crc_errors_phy_total[5m]) or
          rate(rdma_hw_rx_crc_errors_total[5m]) or
          rate(rdma_hw_port_rcv_errors_total[5m])

      # InfiniBand's counter stops at its maximum.
      - alert: RdmaLinkErrors
        expr: rdma:link_errors:rate5m > 0 or rdma_hw_port_rcv_errors_total == 65535
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: damaged packets keep arriving"
          description: "See: fabctl explain rx_crc_errors_phy port_rcv_errors"

      - record: rdma:traffic_bytes:rate5m
        expr: >-
          4 * rate(rdma_hw_port_xmit_data_total[5m]) or
          rate(rdma_hw_tx_vport_rdma_unicast_bytes_total[5m]) or
          rate(rdma_hw_tx_bytes_total[5m]) or
          rate(rdma_hw_ip4_out_octets_total[5m]) or
          rate(rdma_hw_sent_bytes_total[5m])
        labels:
          direction: sent

      - record: rdma:traffic_bytes:rate5m
        expr: >-
          4 * rate(rdma_hw_port_rcv_data_total[5m]) or
          rate(rdma_hw_rx_vport_rdma_unicast_bytes_total[5m]) or
          rate(rdma_hw_rx_bytes_total[5m]) or
          rate(rdma_hw_ip4_in_octets_total[5m]) or
          rate(rdma_hw_rcvd_bytes_total[5m])
        labels:
          direction: received

  # A port is compared with itself 10 minutes, an hour and a day ago. So one that never had a
  # cable raises nothing, and a change that was meant is forgotten after a day.
  - name: rdma-ports
    rules:
      # Virtual functions come and go with their jobs.
      - record: rdma:port:watched
        expr: >-
          rdma_hw_read_success{device!="unknown"}
          unless on (instance, device, port) rdma_port_info{function="virtual"}

      - alert: RdmaPortGone
        expr: >-
          (rdma:port:watched offset 10m or rdma:port:watched offset 1h or rdma:port:watched offset 1d)
          unless rdma_hw_read_success
          and on (instance) node_textfile_mtime_seconds{file=~"(.*/)?rdma_hw[.]prom"}
          unless on (instance) rdma_hw_read_success{device="unknown"}
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: the port is gone"
          description: "See the kernel's log, and lspci"

      - alert: RdmaPortDown
        expr: >-
          rdma_port_up == 0 and rdma:port:watched and
          (rdma_port_up offset 10m == 1 or rdma_port_up offset 1h == 1 or rdma_port_up offset 1d == 1)
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: the port is down"
          description: "Run on that host: fabctl doctor"

      - alert: RdmaPortDegraded
        expr: >-
          (rdma_port_rate_bytes_per_second < rdma_port_rate_bytes_per_second offset 10m or
           rdma_port_rate_bytes_per_second < rdma_port_rate_bytes_per_second offset 1h or
           rdma_port_rate_bytes_per_second < rdma_port_rate_bytes_per_second offset 1d)
          and rdma:port:watched
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: the link is slower than it was"
          description: "Run on that host: fabctl doctor"

      - record: rdma:link_downs:increase15m
        expr: >-
          increase(rdma_hw_link_down_events_phy_total[15m]) or
          increase(rdma_hw_link_downed_total[15m]) or
          increase(rdma_port_carrier_downs_total[15m])

      # A change of PFC takes a link down once.
      - alert: RdmaPortFlapping
        expr: rdma:link_downs:increase15m > 2.5 and rdma:port:watched
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: the link keeps going down"
          description: "See: fabctl explain link_downed"

  - name: rdma-audit
    rules:
      - alert: RdmaAuditFailed
        expr: rdma_audit_passed == 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: RoCE's settings fail the audit"
          description: "Run on that host: fabctl roce check"

      - alert: RdmaAuditIncomplete
        expr: >-
          rdma_audit_success == 0 or
          max without (file) (time() - node_textfile_mtime_seconds{file=~"(.*/)?rdma_audit[.]prom"}) > 900
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }}: the audit of RoCE's settings does not run, or not in full"
          description: "See: systemctl status fabctl-audit.timer fabctl-audit.service"

  # Without these, no alert above could mean that nobody is looking.
  - name: rdma-monitoring
    rules:
      - alert: RdmaCountersUnreadable
        expr: rdma_hw_read_success == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: the counters cannot be read"
          description: "See the kernel's log for failed firmware commands"

      - alert: RdmaCountersStale
        expr: time() - node_textfile_mtime_seconds{file=~"(.*/)?rdma_hw[.]prom"} > 300
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }}: the RDMA counters are no longer written"
          description: "See: systemctl status fabctl-counters.timer fabctl-counters.service"

      - record: rdma:host:reporting
        expr: group without (file) (node_textfile_mtime_seconds{file=~"(.*/)?rdma_hw[.]prom"})

      - alert: RdmaHostSilent
        expr: >-
          (rdma:host:reporting offset 10m or rdma:host:reporting offset 1h or rdma:host:reporting offset 1d)
          unless rdma:host:reporting
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }}: the RDMA metrics no longer arrive"
          description: "See whether the host and its node_exporter are up, and have the file rdma_hw.prom"
