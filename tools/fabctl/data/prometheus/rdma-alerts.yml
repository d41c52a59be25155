# SPDX-License-Identifier: GPL-2.0
#
# Prometheus rules for the metrics of fabctl. The dashboard needs the recorded series.
# The thresholds are inferred, and have not been tried on a fleet.
#
# rate() and increase() treat any decrease of a counter as a reset, and then count its whole total
# as new. Stock mlx5 counters dip when a counter set is released, so errors are
# measured with delta(), which is negative for a decrease. A value that is wrong for one sample
# moves delta() for one sample, which "for: 1m" outlasts.
#
# These functions drop a metric's name, so two names cannot share one selector. "or"
# joins the vendors' names for the same event, so a port has one alert whichever of them rose.
#
# The vport_ counters have no rules, because they decrease whenever a function frees a counter set.
groups:
  - name: rdma-lost-work
    rules:
      - alert: RdmaTransportRetriesExceeded
        expr: >-
          delta(rdma_hw_req_transport_retries_exceeded_total[5m]) > 0 or
          delta(rdma_hw_max_retry_exceeded_total[5m]) > 0 or
          delta(rdma_hw_unresponsive_remote_events_total[5m]) > 0 or
          delta(rdma_hw_retry_exceeded_err_total[5m]) > 0 or
          delta(rdma_hw_req_tx_retry_excd_err_total[5m]) > 0 or
          delta(rdma_hw_requester_retries_exceeded_total[5m]) > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: requests failed because a peer did not answer"
          description: "See: fabctl explain req_transport_retries_exceeded"

      - alert: RdmaRnrRetriesExceeded
        expr: >-
          delta(rdma_hw_req_rnr_retries_exceeded_total[5m]) > 0 or
          delta(rdma_hw_retry_rnr_exceeded_err_total[5m]) > 0 or
          delta(rdma_hw_requester_rnr_nak_retries_exceeded_total[5m]) > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: requests failed because a peer posted no receive buffer"
          description: "See: fabctl explain req_rnr_retries_exceeded"

      - alert: RdmaCqOverflow
        expr: delta(rdma_hw_cq_overflow_total[5m]) > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: a completion queue overflowed"
          description: "See: fabctl explain cq_overflow"

      # A few at a job's start are normal.
      - alert: RdmaOutOfBuffer
        expr: >-
          delta(rdma_hw_out_of_buffer_total[5m]) / 300 > 1 or
          delta(rdma_hw_rx_out_of_buffer_total[5m]) / 300 > 1 or
          delta(rdma_hw_rnr_sent_total[5m]) / 300 > 1 or
          delta(rdma_hw_send_rnr_err_total[5m]) / 300 > 1 or
          delta(rdma_hw_resp_rx_outof_buf_total[5m]) / 300 > 1 or
          delta(rdma_hw_responder_rnr_nak_total[5m]) / 300 > 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: packets keep being dropped for lack of a receive buffer"
          description: "See: fabctl explain out_of_buffer"

      - alert: RdmaLocalProtectionError
        expr: >-
          delta(rdma_hw_req_local_protection_total[5m]) > 0 or
          delta(rdma_hw_resp_local_protection_total[5m]) > 0 or
          delta(rdma_hw_local_protection_err_total[5m]) > 0 or
          delta(rdma_hw_res_mem_err_total[5m]) > 0 or
          delta(rdma_hw_res_rx_pci_err_total[5m]) > 0 or
          delta(rdma_hw_res_tx_pci_err_total[5m]) > 0 or
          delta(rdma_hw_req_tx_loc_acc_err_total[5m]) > 0 or
          delta(rdma_hw_requestor_local_prot_error_total[5m]) > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: the NIC could not use an application's memory"
          description: "See: fabctl explain req_local_protection resp_local_protection"

      # Summing before delta() is safe here, since these counters are only ever reset together.
      - record: rdma:access_denied:sum
        expr: >-
          sum without () ({__name__=~"rdma_hw_(res_.x_(invalid_rkey|domain_err|no_perm|range_err)|res_invalid_dup_rkey|res_rem_inv_err)_total"})

      - alert: RdmaRemoteAccessError
        expr: >-
          delta(rdma_hw_req_remote_access_errors_total[5m]) > 0 or
          delta(rdma_hw_resp_remote_access_errors_total[5m]) > 0 or
          delta(rdma_hw_remote_access_err_total[5m]) > 0 or
          delta(rdma_hw_nak_access_error_total[5m]) > 0 or
          delta(rdma_hw_responder_rem_access_error_total[5m]) > 0 or
          delta(rdma_hw_req_rx_rmt_acc_err_total[5m]) > 0 or
          delta(rdma_hw_resp_tx_rmt_acc_err_total[5m]) > 0 or
          delta(rdma:access_denied:sum[5m]) > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: remote access to memory was denied, or a peer was killed"
          description: "See: fabctl explain req_remote_access_errors resp_remote_access_errors"

      # The other counters of failed requests in bnxt_re, efa, mlx5, mana and ionic
      - record: rdma:failures:sum
        expr: >-
          sum without () ({
            __name__=~"rdma_hw_(res_.*|(req|resp|responder)_(local|remote|bad|mw|malformed)_.*|nak_(inv|opp)_.*|local_operation_error|(total_fatal|general_hw)_error|(req|resp)_.x_(loc_(len|oper|sgl_inv)|rmt_(req|inval_req|oper)|oper|mem_mgmt)_err|resp_rx_(inval_request|outof_atomic)|(unrecoverable|remote_op|remote_invalid_req|local_qp_op|mem_mgmt_op|bad_resp|rdma_(read|write)_wr)_err)_total"})

      - record: rdma:unflushed_errors:increase5m
        expr: >-
          delta(rdma_hw_req_cqe_error_total[5m]) -
          clamp_min(delta(rdma_hw_req_cqe_flush_error_total[5m]), 0)

      # Failures that no rule above explains. Stock mlx5 has no specific counter for most of them.
      # A ConnectX can count a flush in req_cqe_error alone, so there it takes retries as well.
      # bnxt_re leaves the flushed requests out of req_cqe_error, and has no counter of them.
      - alert: RdmaRequestsFailed
        expr: >-
          ((rdma:unflushed_errors:increase5m > 0.5 and
            (delta(rdma_hw_local_ack_timeout_err_total[5m]) > 0 or
             delta(rdma_hw_rnr_nak_retry_err_total[5m]) > 0)) or
           (delta(rdma_hw_req_cqe_error_total[5m]) > 0 unless rdma_hw_req_cqe_flush_error_total) or
           delta(rdma:failures:sum[5m]) > 0)
          unless on (instance, device, port)
          ALERTS{alertname=~"Rdma(.*RetriesExceeded|LocalProtectionError|RemoteAccessError)"}
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: requests failed, and were not just flushed"
          description: "See: fabctl explain req_cqe_error"

      # On stock mlx5, a bad local buffer and a QP that its program stops move the same counter.
      - alert: RdmaRequestsFailedOrFlushed
        expr: >-
          rdma:unflushed_errors:increase5m > 0.5
          unless on (instance, device, port)
          ALERTS{alertname=~"Rdma(.*RetriesExceeded|LocalProtectionError|RemoteAccessError|RequestsFailed)"}
        for: 1m
        labels:
          severity: info
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: requests failed, or a job ended with requests in flight"
          description: "See: fabctl explain req_cqe_error"

  - name: rdma-network
    rules:
      - record: rdma:loss:rate5m
        expr: >-
          clamp_min(
            delta(rdma_hw_packet_seq_err_total[5m]) or
            delta(rdma_hw_seq_err_naks_rcvd_total[5m]) or
            delta(rdma_hw_nak_sequence_error_total[5m]) or
            delta(rdma_hw_retrans_segs_total[5m]) or
            delta(rdma_hw_tcp_retrans_segs_total[5m]) or
            delta(rdma_hw_rcvd_seq_err_total[5m]) or
            delta(rdma_hw_req_rx_pkt_seq_err_total[5m]) or
            delta(rdma_hw_requester_oos_nak_total[5m]), 0) / 300
        labels:
          sign: gaps_outward

      - record: rdma:loss:rate5m
        expr: >-
          clamp_min(
            delta(rdma_hw_out_of_sequence_total[5m]) or
            delta(rdma_hw_oos_drop_count_total[5m]) or
            delta(rdma_hw_rcvd_out_of_order_packets_total[5m]) or
            delta(rdma_hw_out_of_seq_request_total[5m]) or
            delta(rdma_hw_resp_rx_outouf_seq_total[5m]) or
            delta(rdma_hw_responder_oos_total[5m]), 0) / 300
        labels:
          sign: gaps_inward

      # EFA's timeouts and retransmissions are routine, so only its impaired connections count.
      - record: rdma:loss:rate5m
        expr: >-
          clamp_min(
            delta(rdma_hw_local_ack_timeout_err_total[5m]) or
            delta(rdma_hw_to_retransmits_total[5m]) or
            delta(rdma_hw_rto_total[5m]) or
            delta(rdma_hw_impaired_remote_conn_events_total[5m]) or
            delta(rdma_hw_completer_retry_err_total[5m]) or
            delta(rdma_hw_tx_rdma_ack_timeout_total[5m]) or
            delta(rdma_hw_requester_timeout_total[5m]), 0) / 300
        labels:
          sign: timeouts

      # mlx5's adaptive timer also fires on mere delay, and often where loss is by design.
      - record: rdma:loss:rate5m
        expr: clamp_min(delta(rdma_hw_roce_adp_retrans_total[5m]), 0) / 300
        labels:
          sign: adaptive

      # Raise these on a network that is lossy on purpose.
      - alert: RdmaPacketLoss
        expr: >-
          sum without (sign) (rdma:loss:rate5m{sign!="adaptive"}) > 10 or
          sum without (sign) (rdma:loss:rate5m{sign="timeouts"}) > 1 or
          sum without (sign) (rdma:loss:rate5m{sign="adaptive"}) > 100
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: packets keep being lost"
          description: "Run on that host: fabctl doctor"

      - record: rdma:discards:rate5m
        expr: >-
          delta(rdma_hw_rx_prio_discards_total[5m]) / 300 > 0 or
          delta(rdma_hw_rx_prio_buf_discard_total[5m]) / 300 > 0 or
          delta(rdma_hw_rx_prio_cong_discard_total[5m]) / 300 > 0 or ignoring (priority)
          (delta(rdma_hw_rx_discards_phy_total[5m]) / 300 > 0 or
           delta(rdma_hw_brb_discards_total[5m]) / 300 > 0 or
           delta(rdma_hw_rx_stat_discard_total[5m]) / 300 > 0 or
           delta(rdma_hw_frames_rx_dropped_total[5m]) / 300 > 0 or
           delta(rdma_hw_port_xmit_discards_total[5m]) / 300 > 0)

      # Only a priority with PFC has a pause counter, and it should drop nothing.
      # The other priorities may carry TCP.
      - alert: RdmaDiscards
        expr: rdma:discards:rate5m > 100 or (rdma:discards:rate5m and rdma_hw_rx_prio_pause_total)
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}{{ with $labels.member }} {{ . }}{{ end }}: the port keeps dropping packets"
          description: "See: fabctl explain rx_prio_discards port_xmit_discards"

      - record: rdma:paused:ratio5m
        expr: >-
          max without (priority) (clamp_min(
            delta(rdma_hw_rx_prio_pause_duration_total[5m]) or
            delta(rdma_hw_rx_global_pause_duration_total[5m]), 0)) / 300 / 1e6
        labels:
          paused_by: switch

      - record: rdma:paused:ratio5m
        expr: >-
          max without (priority) (clamp_min(
            delta(rdma_hw_tx_prio_pause_duration_total[5m]) or
            delta(rdma_hw_tx_global_pause_duration_total[5m]), 0)) / 300 / 1e6
        labels:
          paused_by: host

      - alert: RdmaPauseStorm
        expr: rdma:paused:ratio5m > 0.8
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}{{ with $labels.member }} {{ . }}{{ end }}: the {{ $labels.paused_by }} pauses the link nearly all the time"
          description: "Run on that host: fabctl doctor"

      - alert: RdmaPauseWatchdog
        expr: delta(rdma_hw_tx_pause_storm_error_events_total[5m]) > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}{{ with $labels.member }} {{ . }}{{ end }}: this host stalled, and its NIC stopped pausing the switch"
          description: "See: fabctl explain tx_pause_storm_error_events"

      - record: rdma:link_errors:rate5m
        expr: >-
          clamp_min(
            delta(rdma_hw_rx_crc_errors_phy_total[5m]) or
            delta(rdma_hw_rx_crc_errors_total[5m]) or
            delta(rdma_hw_rx_fcs_err_frames_total[5m]) or
            delta(rdma_hw_frames_rx_bad_fcs_total[5m]) or
            delta(rdma_hw_port_rcv_errors_total[5m]) or
            delta(rdma_hw_crc_errors_total[5m]), 0) / 300

      # InfiniBand's counters stop at their maximum. A single link training can saturate
      # symbol_error, so its saturation only keeps an alert firing and does not start one.
      - alert: RdmaLinkErrors
        expr: >-
          (rdma:link_errors:rate5m > 0 or
           rdma_hw_port_rcv_errors_total == 65535 or
           delta(rdma_hw_rx_symbol_err_phy_total[5m]) > 0 or
           delta(rdma_hw_rx_align_errors_total[5m]) > 0 or
           delta(rdma_hw_rx_jabbers_total[5m]) > 0 or
           delta(rdma_hw_rx_fragments_total[5m]) > 0 or
           delta(rdma_hw_rx_align_err_frames_total[5m]) > 0 or
           delta(rdma_hw_rx_jbr_frames_total[5m]) > 0 or
           delta(rdma_hw_symbol_error_total[5m]) / 300 > 1 or
           rdma_hw_symbol_error_total == 65535 and on (instance, device, port)
           ALERTS{alertname="RdmaLinkErrors", alertstate="firing"})
          unless on (instance, device, port) rdma_port_info{function="auxiliary"}
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}{{ with $labels.member }} {{ . }}{{ end }}: packets keep arriving damaged"
          description: "See: fabctl explain rx_crc_errors_phy port_rcv_errors symbol_error"

      - record: rdma:traffic_bytes:rate5m
        expr: >-
          4 * rate(rdma_hw_port_xmit_data_total[5m]) or
          rate(rdma_hw_tx_vport_rdma_unicast_bytes_total[5m]) or
          rate(rdma_hw_tx_bytes_total[5m]) or
          rate(rdma_hw_tx_rdma_ucast_bytes_total[5m]) or
          rate(rdma_hw_ip4_out_octets_total[5m]) or
          rate(rdma_hw_sent_bytes_total[5m])
        labels:
          direction: sent

      - record: rdma:traffic_bytes:rate5m
        expr: >-
          4 * rate(rdma_hw_port_rcv_data_total[5m]) or
          rate(rdma_hw_rx_vport_rdma_unicast_bytes_total[5m]) or
          rate(rdma_hw_rx_bytes_total[5m]) or
          rate(rdma_hw_rx_rdma_ucast_bytes_total[5m]) or
          rate(rdma_hw_ip4_in_octets_total[5m]) or
          rate(rdma_hw_rcvd_bytes_total[5m])
        labels:
          direction: received

  # The maximum over each 15 minutes. A day of these is 144 samples instead of thousands of scrapes.
  - name: rdma-memory
    interval: 10m
    rules:
      - record: rdma:port:watched:max15m
        expr: max_over_time(rdma:port:watched[15m])

      - record: rdma:port:up:max15m
        expr: max_over_time(rdma_port_up[15m])

      - record: rdma:port:rate_bytes:max15m
        expr: max_over_time(rdma_port_rate_bytes_per_second[15m])

      - record: rdma:host:reporting:max15m
        expr: max_over_time(rdma:host:reporting[15m])

  # A port is compared with its best state of the last day. So a port that never had a cable
  # raises no alert, and an intended change is forgotten after a day.
  - name: rdma-ports
    interval: 1m
    rules:
      - record: rdma:port:present
        expr: >-
          group without (netdev, pci, driver, firmware, link_layer, function)
          (rdma_port_info or rdma_hw_read_success{device!="unknown"})

      # Virtual functions come and go with their jobs, and an auxiliary device carries no traffic.
      - record: rdma:port:watched
        expr: >-
          rdma:port:present
          unless on (instance, device, port) rdma_port_info{function=~"virtual|auxiliary"}

      - alert: RdmaPortGone
        expr: >-
          max_over_time(rdma:port:watched:max15m[1d])
          unless rdma:port:present
          and on (instance) node_textfile_mtime_seconds{file=~"(.*/)?rdma_hw[.]prom"}
          unless on (instance) rdma_hw_read_success{device="unknown"}
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: the port is gone"
          description: "Check the kernel log and lspci"

      - alert: RdmaPortDown
        expr: >-
          rdma_port_up == 0 and rdma:port:watched and
          max_over_time(rdma:port:up:max15m[1d]) == 1
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: the port is down"
          description: "Run on that host: fabctl doctor"

      - alert: RdmaPortDegraded
        expr: >-
          rdma_port_rate_bytes_per_second < max_over_time(rdma:port:rate_bytes:max15m[1d])
          and rdma:port:watched
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: the link is slower than it was"
          description: "Run on that host: fabctl doctor"

      # The carrier also drops when the netdev is tuned, so the physical counter comes first.
      # InfiniBand's counter stops at 255. The scrapes then still see the longer outages.
      - record: rdma:link_downs:increase15m
        expr: >-
          delta(rdma_hw_link_down_events_phy_total[15m]) or
          delta(rdma_hw_link_down_events_total[15m]) or
          (delta(rdma_hw_link_downed_total[15m]) and rdma_hw_link_downed_total != 255) or
          delta(rdma_port_carrier_downs_total[15m]) or ignoring (member)
          resets(rdma_port_up[15m])

      # A change of PFC takes a link down once.
      - alert: RdmaPortFlapping
        expr: rdma:link_downs:increase15m > 2.5 and ignoring (member) rdma:port:watched
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}{{ with $labels.member }} {{ . }}{{ end }}: the link keeps going down"
          description: "See: fabctl explain link_downed"

  # A port that the profile does not configure may be lossy on purpose, or carry no RDMA.
  # Hosts with fabctl 0.1 lack the metrics after "unless", and alert in either case.
  - name: rdma-audit
    rules:
      - alert: RdmaAuditFailed
        expr: rdma_audit_passed == 0 unless rdma_audit_breached == 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: the RoCE settings fail the audit"
          description: "Run on that host: fabctl roce check"

      - alert: RdmaAuditIncomplete
        expr: >-
          (rdma_audit_success == 0 unless rdma_audit_stated_success == 1) or
          max without (file) (time() - node_textfile_mtime_seconds{file=~"(.*/)?rdma_audit[.]prom"}) > 900
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }}: the audit of the RoCE settings is not running, or is incomplete"
          description: "See: systemctl status fabctl-audit.timer fabctl-audit.service"

  # Without these, the absence of alerts could also mean that the monitoring is broken.
  - name: rdma-monitoring
    rules:
      - alert: RdmaCountersUnreadable
        expr: rdma_hw_read_success == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: the counters cannot be read"
          description: "Check the kernel log for failed firmware commands"

      # A virtual function's netdev is often in a container, where fabctl cannot read it.
      - alert: RdmaLinkUnreadable
        expr: >-
          rdma_hw_link_read_success == 0
          unless rdma_hw_read_success == 0
          unless on (instance, device, port) rdma_port_info{function=~"virtual|auxiliary"}
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: the link's state or counters cannot be read"
          description: "Run on that host: fabctl counters"

      # The alerts on flaps, symbol errors and discards cannot fire while these are saturated.
      # RdmaLinkErrors reports a saturated port_rcv_errors.
      - alert: RdmaCounterSaturated
        expr: >-
          (label_replace(rdma_hw_link_downed_total == 255, "counter", "link_downed", "", "") or
           label_replace(rdma_hw_symbol_error_total == 65535, "counter", "symbol_error", "", "") or
           label_replace(rdma_hw_port_xmit_discards_total == 65535, "counter", "port_xmit_discards", "", ""))
          unless on (instance, device, port) rdma_port_info{function=~"virtual|auxiliary"}
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: {{ $labels.counter }} is at its maximum, and has stopped counting"
          description: "Check the cable, and then clear the counters on that host: perfquery -R -C {{ $labels.device }} -P {{ $labels.port }}"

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
        expr: max_over_time(rdma:host:reporting:max15m[1d]) unless rdma:host:reporting
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }}: the RDMA metrics no longer arrive"
          description: "Check that the host and its node_exporter are up, and have the file rdma_hw.prom"
